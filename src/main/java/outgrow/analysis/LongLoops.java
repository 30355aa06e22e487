package outgrow.analysis;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Finds the loops of a worksharing nest whose iterations are long enough that a test in each costs nothing. */
public final class LongLoops {
    /** A loop with fewer iterations is probably unrolled, and the one around it vectorised. */
    private static final long FEWEST_ITERATIONS = 16;

    private LongLoops() {}

    public static List<Loop> in(Program program, Loop worksharing, Value start) {
        Evolution evolution = Footprint.evolutionBefore(program, new Rigour.Hint(), worksharing, start);
        List<Loop> sizeable = evolution.flow().loops().stream()
                .filter(loop -> isInside(loop, worksharing) && isSizeable(evolution, loop))
                .toList();
        Predicate<Loop> hasSizeable = outer -> sizeable.stream().anyMatch(loop -> isInside(loop, outer));
        return Stream.concat(
                        Stream.of(worksharing).filter(hasSizeable.or(LongLoops::callsOtherFile)),
                        sizeable.stream()
                                .filter(outer -> sizeable.stream()
                                        .anyMatch(loop -> isInside(loop, outer) && hasSizeable.test(loop))))
                .toList();
    }

    private static boolean isInside(Loop inner, Loop outer) {
        return !inner.equals(outer) && outer.contains(inner.header());
    }

    /** A count that is looked up for each iteration, as for a sparse matrix's row, is usually small. */
    private static boolean isSizeable(Evolution evolution, Loop loop) {
        Polynomial count = new Induction(evolution, loop).countAt(loop.header());
        return count.asNumber().orElse(FEWEST_ITERATIONS) >= FEWEST_ITERATIONS
                && count.isKnown()
                && !count.mentionsAny(symbol -> symbol instanceof Symbol.Loaded loaded
                        && loaded.address().mentionsAny(Symbol.Counter.class::isInstance));
    }

    private static boolean callsOtherFile(Loop loop) {
        return loop.instructions().stream()
                .filter(instruction -> instruction.opcode() == Opcode.CALL && !instruction.calls("llvm."))
                .flatMap(call -> call.callee().stream())
                .anyMatch(callee -> !callee.hasBody() && !PureFunctions.includes(callee));
    }
}
