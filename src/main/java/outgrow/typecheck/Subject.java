package outgrow.typecheck;

import java.util.function.Consumer;
import java.util.function.Predicate;
import outgrow.llvm.Builder;
import outgrow.llvm.Constants;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** A module, and what the parts of the pass know about it. */
record Subject(
        IrModule module,
        DebugInfo debug,
        Constants constants,
        Descriptions descriptions,
        Declarations declarations,
        Sizes sizes,
        Predicate<Value> matters) {
    static Subject of(IrModule module, boolean filtered) {
        DebugInfo debug = new DebugInfo(module);
        Constants constants = new Constants(module);
        return new Subject(
                module,
                debug,
                constants,
                new Descriptions(module, constants),
                new Declarations(module, debug),
                new Sizes(module),
                filtered ? new Reach()::mayReachCheck : _ -> true);
    }

    static boolean isCall(Value instruction) {
        Opcode opcode = instruction.opcode();
        return opcode == Opcode.CALL || opcode == Opcode.INVOKE;
    }

    /** Empty for a call through a pointer. */
    static String calleeOf(Value call) {
        return call.callee().map(Function::name).orElse("");
    }

    /** Calls a function of the runtime's that returns nothing. */
    void hook(Builder builder, String name, Value... arguments) {
        builder.call("outgrow_types_" + name, module.nothing(), arguments);
    }

    void after(Value instruction, Consumer<Builder> edit) {
        Builder.after(module, instruction).ifPresent(edit);
    }

    /** Whether an instruction is in a header of the C++ library, whose lines would tell the user nothing. */
    boolean isInStandardLibrary(Value instruction) {
        return module.placeOf(instruction).file().contains("include/c++/");
    }
}
