package outgrow.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds read-only data to a module. */
public final class Constants {
    private static final String CONSTRUCTORS = "llvm.global_ctors";

    private final IrModule module;
    private final Map<String, Value> texts = new HashMap<>();

    public Constants(IrModule module) {
        this.module = module;
    }

    /** The address of a C string. */
    public Value text(String characters) {
        return texts.computeIfAbsent(characters, _ -> {
            try (Scratch scratch = new Scratch()) {
                return stored(new Value(Llvm.call(
                        "LLVMConstStringInContext2",
                        module.context,
                        scratch.text(characters),
                        characters.getBytes(UTF_8).length,
                        0)));
            }
        });
    }

    /** The address of a struct of these constants. */
    public Value record(List<Value> fields) {
        return stored(struct(fields));
    }

    /** Has a function without parameters run at the start, before constructors of a higher priority number. */
    public void addConstructor(Function function, int priority) {
        List<Value> entries = new ArrayList<>();
        module.variable(CONSTRUCTORS).ifPresent(old -> {
            entries.addAll(old.initialValue().operands());
            Llvm.call("LLVMDeleteGlobal", old.address().handle());
        });
        entries.add(struct(List.of(
                module.integer(32).constant(priority),
                function.value(),
                module.pointer().zero())));
        try (Scratch scratch = new Scratch()) {
            Value array = new Value(Llvm.call(
                    "LLVMConstArray2", entries.getLast().type().handle(), scratch.values(entries), entries.size()));
            Linkage.set(variableWith(CONSTRUCTORS, array), Linkage.APPENDING);
        }
    }

    private Value struct(List<Value> fields) {
        try (Scratch scratch = new Scratch()) {
            return new Value(
                    Llvm.call("LLVMConstStructInContext", module.context, scratch.values(fields), fields.size(), 0));
        }
    }

    private Value stored(Value contents) {
        Value address = variableWith("outgrow.constant", contents);
        Llvm.call("LLVMSetGlobalConstant", address.handle(), 1);
        Linkage.set(address, Linkage.PRIVATE);
        return address;
    }

    private Value variableWith(String name, Value contents) {
        Value address = module.defineVariable(name, contents.type()).address();
        Llvm.call("LLVMSetInitializer", address.handle(), contents.handle());
        return address;
    }
}
