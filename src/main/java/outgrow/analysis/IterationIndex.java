package outgrow.analysis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * The loop that runs through a thread's iterations, and a value in it that is the iteration's number plus
 * {@code offset}. Front ends write that loop in three ways, where lb comes from the runtime, perhaps by way of a loop
 * over chunks:
 *
 * <pre>
 * for (i = lb; ...; i++)                 clang
 * for (i = lb - 1; ...; i++)             flang, dynamic schedules
 * for (k = 0; ...; k++) i = k + lb;      flang, static schedules
 * </pre>
 */
public record IterationIndex(Loop loop, Value value, long offset) {
    public static Optional<IterationIndex> find(ControlFlow flow, Value lowerBound) {
        Set<Value> bounds = sumsWith(lowerBound);
        return flow.loops().stream()
                .flatMap(loop -> loop.header().instructions().stream()
                        .filter(phi -> phi.opcode() == Opcode.PHI && stepsByOne(phi))
                        .flatMap(phi -> basedOn(loop, phi, bounds).stream()))
                .findFirst();
    }

    private static Optional<IterationIndex> basedOn(Loop loop, Value phi, Set<Value> bounds) {
        Value start = phi.incoming().stream()
                .filter(way -> !loop.contains(way.from()))
                .findFirst()
                .orElseThrow()
                .value();
        if (bounds.contains(start)) {
            return Optional.of(new IterationIndex(loop, phi, 0));
        }
        if (start.opcode() == Opcode.SUBTRACT && bounds.contains(start.operand(0))) {
            return Optional.of(
                    new IterationIndex(loop, phi, -start.operand(1).asNumber().orElse(0)));
        }
        return phi.users().stream()
                .filter(sum ->
                        sum.opcode() == Opcode.ADD && bounds.contains(sum.operand(1)) && loop.contains(sum.block()))
                .findFirst()
                .map(sum -> new IterationIndex(loop, sum, 0));
    }

    private static Set<Value> sumsWith(Value value) {
        Set<Value> sums = new HashSet<>(Set.of(value));
        for (Deque<Value> pending = new ArrayDeque<>(sums); !pending.isEmpty(); ) {
            pending.pop().users().stream()
                    .filter(user ->
                            Set.of(Opcode.ADD, Opcode.PHI, Opcode.TRUNCATE).contains(user.opcode()))
                    .filter(sums::add)
                    .forEach(pending::add);
        }
        return sums;
    }

    private static boolean stepsByOne(Value phi) {
        return phi.operands().stream()
                .anyMatch(next -> next.opcode() == Opcode.ADD
                        && next.operand(0).equals(phi)
                        && next.operand(1).asNumber().orElse(0) == 1);
    }
}
