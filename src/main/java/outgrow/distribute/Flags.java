package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * Recognises the integers that threads signal each other with: volatile ones, and those that a loop waits for as in
 *
 * <pre>while (!ready[j]) { #pragma omp flush }</pre>
 *
 * Programs seldom have all the flushes that OpenMP asks for around such a flag, since x86 keeps stores in order without
 * them. Treating every access to the flag as atomic keeps that order across ranks.
 */
final class Flags {
    /** {@code array} is a global or a parameter, or a list that stands for the pointer loaded from such a place. */
    private record Flag(Object array, Type type) {}

    private final Set<Flag> awaited = new HashSet<>();

    Flags(IrModule module) {
        Program program = new Program(module);
        module.callsOf("outgrow_flush").stream()
                .map(flush -> flush.block().function())
                .distinct()
                .flatMap(function -> program.flowOf(function).loops().stream())
                .map(Loop::instructions)
                .filter(Flags::onlyWaits)
                .flatMap(List::stream)
                .forEach(instruction -> flagAt(instruction).ifPresent(awaited::add));
    }

    boolean isAccessedBy(Value instruction) {
        boolean possible = instruction.isVolatile() || !awaited.isEmpty();
        return possible
                && flagAt(instruction)
                        .filter(flag -> instruction.isVolatile() || awaited.contains(flag))
                        .isPresent();
    }

    private static boolean onlyWaits(List<Value> loop) {
        return loop.stream().anyMatch(each -> each.calls("outgrow_flush"))
                && loop.stream()
                        .noneMatch(each ->
                                each.opcode() == Opcode.STORE && each.operand(1).opcode() != Opcode.ALLOCA);
    }

    private static Optional<Flag> flagAt(Value access) {
        if (access.opcode() != Opcode.LOAD && access.opcode() != Opcode.STORE) {
            return Optional.empty();
        }
        Type type = access.opcode() == Opcode.LOAD
                ? access.type()
                : access.operand(0).type();
        Value address = access.operands().getLast().withoutOffsets();
        return type.isInteger() && address.opcode() != Opcode.ALLOCA
                ? Optional.of(new Flag(nameOf(address), type))
                : Optional.empty();
    }

    /** Equal for two computations of one pointer. */
    static Object nameOf(Value pointer) {
        return switch (pointer.opcode()) {
            case LOAD, ELEMENT_POINTER ->
                pointer.operands().stream().map(Flags::nameOf).toList();
            default -> pointer;
        };
    }
}
