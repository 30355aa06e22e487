package outgrow.analysis;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
    private static final Set<Opcode> STILL_AN_INDEX = Set.of(
            Opcode.DIVIDE,
            Opcode.DIVIDE_UNSIGNED,
            Opcode.REMAINDER_UNSIGNED,
            Opcode.SUBTRACT,
            Opcode.TRUNCATE,
            Opcode.ZERO_EXTEND);

    public static Optional<IterationIndex> find(ControlFlow flow, Value lowerBound) {
        Set<Value> bounds = sumsWith(lowerBound);
        return flow.loops().stream()
                .flatMap(loop -> loop.header().phis().stream()
                        .filter(IterationIndex::stepsByOne)
                        .flatMap(phi -> basedOn(loop, phi, bounds).stream()))
                .findFirst();
    }

    void assumeIn(Evolution evolution) {
        evolution.assume(value, Polynomial.of(evolution.counterOf(loop)).plus(offset));
    }

    /**
     * The operations that make the program's loop variables of the index: divisions for {@code collapse}, then
     * {@code start + index * step}. They cannot overflow, whether or not they say so.
     */
    Set<Value> arithmeticOfFrontEnd() {
        Set<Value> indices = new HashSet<>(Set.of(value));
        for (Deque<Value> pending = new ArrayDeque<>(indices); !pending.isEmpty(); ) {
            Value index = pending.pop();
            index.users().stream()
                    .filter(user -> STILL_AN_INDEX.contains(user.opcode())
                            && user.operand(0).equals(index))
                    .filter(indices::add)
                    .forEach(pending::add);
        }
        Set<Value> products = usersOf(indices, Opcode.MULTIPLY);
        Set<Value> variables = new HashSet<>(usersOf(products, Opcode.ADD));
        variables.addAll(usersOf(products, Opcode.SUBTRACT)); // a loop that counts down
        // clang collapses loops over ints in a long.
        Set<Value> narrowed = usersOf(variables, Opcode.TRUNCATE).stream()
                .filter(cast -> indices.size() > 1
                        && cast.type().bits() == Integer.SIZE
                        && cast.operand(0).users().size() == 1)
                .collect(toSet());
        return Stream.of(indices, products, variables, narrowed)
                .flatMap(Set::stream)
                .collect(toSet());
    }

    private static Set<Value> usersOf(Set<Value> values, Opcode opcode) {
        return values.stream()
                .flatMap(each -> each.users().stream())
                .filter(user -> user.opcode() == opcode)
                .collect(toSet());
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
