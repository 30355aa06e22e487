package outgrow.distribute;

import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Makes atomic operations atomic across ranks. {@code omp atomic} and C11's atomics become bare instructions, which
 * would act on this rank's copy of the page alone.
 */
final class Atomics {
    private Atomics() {}

    static void rewrite(IrModule module, Decisions decisions) {
        Flags flags = new Flags(module);
        for (Function function : module.functions()) {
            if (function.name().startsWith(Accumulations.MAKER)) {
                continue;
            }
            for (Value instruction : function.instructions()) {
                if (instruction.opcode() == Opcode.FENCE) {
                    Builder.before(module, instruction).call("outgrow_flush", module.nothing());
                } else if (isAtomic(instruction, flags)) {
                    decisions.locked(instruction);
                    Builder.before(module, instruction).call("outgrow_atomic_begin", module.nothing());
                    String end =
                            instruction.opcode() == Opcode.LOAD ? "outgrow_atomic_end_reading" : "outgrow_atomic_end";
                    Builder.before(module, instruction.next()).call(end, module.nothing());
                }
            }
        }
    }

    private static boolean isAtomic(Value instruction, Flags flags) {
        return switch (instruction.opcode()) {
            case ATOMIC_UPDATE, COMPARE_EXCHANGE -> true;
            case LOAD, STORE -> instruction.isOrdered() || flags.isAccessedBy(instruction);
            case CALL -> instruction.calls("__atomic_"); // for types too wide for an instruction
            default -> false;
        };
    }
}
