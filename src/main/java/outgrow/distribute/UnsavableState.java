package outgrow.distribute;

import java.util.List;
import outgrow.diagnostics.Place;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Tells the runtime when the program takes hold of something that a checkpoint could not bring back, and when it lets go.
 * See runtime/checkpoint/unsavable.h.
 */
final class UnsavableState {
    private static final List<String> RETURN_HANDLE = List.of(
            "accept",
            "fdopendir",
            "fmemopen",
            "H5Fcreate",
            "H5Fopen",
            "iconv_open",
            "newlocale",
            "open_memstream",
            "opendir",
            "popen",
            "socket");

    /** Their first argument stands for it. */
    private static final List<String> FILL_HANDLE = List.of("regcomp");

    private static final List<String> RELEASE =
            List.of("close", "closedir", "fclose", "freelocale", "H5Fclose", "iconv_close", "pclose", "regfree");

    private UnsavableState() {}

    static void describe(IrModule module) {
        for (Value call : callsOf(module, RETURN_HANDLE)) {
            if (call.opcode() == Opcode.CALL && !call.mustBeTailCall() && isHandle(call)) {
                noteHeld(module, call, Builder.before(module, call.next()), call);
            }
        }
        for (Value call : callsOf(module, FILL_HANDLE)) {
            noteHeld(module, call, Builder.before(module, call), call.operand(0));
        }
        for (Value call : callsOf(module, RELEASE)) {
            Builder builder = Builder.before(module, call);
            builder.call("outgrow_note_released", module.nothing(), builder.toWord(call.operand(0)));
        }
        forgetAddressOfErrno(module);
    }

    /** A thread may be resumed as another, so it must not keep the address of errno across a barrier. */
    private static void forgetAddressOfErrno(IrModule module) {
        for (Value call : module.callsOf("__errno_location")) {
            call.replaceWith(Builder.before(module, call).call("outgrow_errno_location", call.type()));
        }
    }

    /** The program may have functions of its own by these names, with any parameters. */
    private static List<Value> callsOf(IrModule module, List<String> names) {
        return names.stream()
                .flatMap(name -> module.function(name).stream())
                .filter(Function::isImported)
                .flatMap(function -> function.calls().stream())
                .filter(call -> !call.arguments().isEmpty() && isHandle(call.operand(0)))
                .toList();
    }

    private static boolean isHandle(Value value) {
        return value.type().isPointer() || value.type().isInteger();
    }

    private static void noteHeld(IrModule module, Value call, Builder builder, Value handle) {
        Place place = module.placeOf(call);
        String origin = call.callee().orElseThrow().name() + " at " + new Place(place.file(), place.line(), 0);
        builder.call("outgrow_note_unsavable", module.nothing(), builder.text(origin), builder.toWord(handle));
    }
}
