package outgrow.analysis;

import java.util.List;
import java.util.OptionalInt;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** What one instruction may write. */
public final class Writes {
    private static final List<String> MARKERS = List.of(
            "llvm.lifetime.",
            "llvm.invariant.",
            "llvm.stacksave",
            "llvm.stackrestore",
            "llvm.prefetch",
            "llvm.is.",
            "llvm.objectsize",
            "llvm.experimental.noalias",
            "llvm.threadlocal.address");

    private Writes() {}

    /** For a plain store or a block write: which operand it writes through. It writes nothing else. */
    public static OptionalInt pointerOperandOf(Value instruction) {
        if (instruction.opcode() == Opcode.STORE) {
            return OptionalInt.of(1);
        }
        return isBlockWrite(instruction) ? OptionalInt.of(0) : OptionalInt.empty();
    }

    /** Judges a call by its function's name alone. */
    public static boolean none(Value instruction) {
        return switch (instruction.opcode()) {
            case STORE, ATOMIC_UPDATE, COMPARE_EXCHANGE, VARIADIC_ARGUMENT, BRANCHING_CALL -> false;
            case CALL, INVOKE ->
                instruction
                        .callee()
                        .filter(callee -> PureFunctions.includes(callee)
                                || MARKERS.stream().anyMatch(callee.name()::startsWith))
                        .isPresent();
            default -> true;
        };
    }

    public static boolean isBlockWrite(Value call) {
        return call.calls("llvm.memcpy.p") || call.calls("llvm.memmove.p") || call.calls("llvm.memset.p");
    }
}
