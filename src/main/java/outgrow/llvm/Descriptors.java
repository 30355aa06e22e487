package outgrow.llvm;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Clears away what is left of flang's temporary array descriptors once locals are promoted. It builds one for each array
 * section, only to take it apart again, which would hide the section's address from the analyses.
 */
final class Descriptors {
    private Descriptors() {}

    static void dissolve(Function function) {
        for (Value instruction : function.instructions()) {
            if (instruction.opcode() == Opcode.EXTRACT_VALUE) {
                fieldOf(instruction.operand(0), indicesOf(instruction)).ifPresent(instruction::replaceWith);
            }
        }
        for (Value local : function.entry().instructions().stream()
                .filter(Descriptors::isNeverRead)
                .toList()) {
            local.users().forEach(Value::erase);
            local.erase();
        }
    }

    /** Empty unless the field was inserted by itself, or is part of a constant. */
    private static Optional<Value> fieldOf(Value aggregate, List<Integer> path) {
        Value rest = aggregate;
        for (; rest.isInstruction() && rest.opcode() == Opcode.INSERT_VALUE; rest = rest.operand(0)) {
            List<Integer> inserted = indicesOf(rest);
            int common = Math.min(inserted.size(), path.size());
            if (inserted.subList(0, common).equals(path.subList(0, common))) {
                return Optional.of(rest.operand(1)).filter(_ -> inserted.size() == path.size());
            }
        }
        long field = rest.isConstant() ? rest.handle() : 0;
        for (int index : path) {
            field = field == 0 ? 0 : Llvm.call("LLVMGetAggregateElement", field, index);
        }
        return field == 0 ? Optional.empty() : Optional.of(new Value(field));
    }

    private static List<Integer> indicesOf(Value instruction) {
        long first = Llvm.call("LLVMGetIndices", instruction.handle());
        return IntStream.range(0, Llvm.integer("LLVMGetNumIndices", instruction.handle()))
                .mapToObj(i -> Llvm.integerAt(first + (long) i * Integer.BYTES))
                .toList();
    }

    private static boolean isNeverRead(Value local) {
        return local.opcode() == Opcode.ALLOCA
                && !local.users().isEmpty()
                && local.users().stream()
                        .allMatch(user -> user.calls("llvm.memcpy.p")
                                && !user.operand(1).equals(local)
                                && user.operand(3).asNumber().orElse(1) == 0);
    }
}
