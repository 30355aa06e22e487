package outgrow.analysis;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** One use of a value, in one call of its function. It leads through calls to what the value was computed from. */
record Operand(Evolution evolution, Value user, int index) {
    private static final int MOST_SOURCES = 600;

    Value value() {
        return user.operand(index);
    }

    Polynomial polynomial() {
        return evolution.operand(user, index);
    }

    Operand operand(int position) {
        return new Operand(evolution, value(), position);
    }

    /** The same value on the other side of a call: an argument, a field of a descriptor that is passed, or a result. */
    Optional<Operand> acrossCall() {
        Value value = value();
        if (value.isParameter()) {
            return evolution.argumentFor(value);
        }
        if (value.opcode() == Opcode.LOAD) {
            return LocalRecord.at(evolution, value.operand(0)).flatMap(LocalRecord::stored);
        }
        return value.opcode() == Opcode.CALL || value.opcode() == Opcode.INVOKE
                ? evolution.resultOf(value)
                : Optional.empty();
    }

    List<Operand> sources() {
        Value value = value();
        Optional<Operand> across = acrossCall();
        if (across.isPresent() || !(value.isInstruction() || value.isConstantExpression())) {
            return across.stream().toList();
        }
        return IntStream.range(0, value.operandCount())
                .filter(position -> value.opcode() != Opcode.ALLOCA
                        && value.operand(position).type().isWord()
                        && value.operand(position).asFunction().isEmpty())
                .mapToObj(this::operand)
                .toList();
    }

    /** This and what it is computed from, depth first, going on only from those that pass the test. */
    List<Operand> expression(Predicate<Operand> goesOn) {
        List<Operand> found = new ArrayList<>();
        Set<List<Object>> seen = new HashSet<>();
        for (Deque<Operand> pending = new ArrayDeque<>(List.of(this));
                !pending.isEmpty() && found.size() < MOST_SOURCES; ) {
            Operand next = pending.pop();
            if (seen.add(List.of(next.evolution, next.value()))) {
                found.add(next);
                if (goesOn.test(next)) {
                    next.sources().reversed().forEach(pending::push);
                }
            }
        }
        return found;
    }
}
