package outgrow.analysis;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How the elements that an access reaches depend on the variable of the loop around it. */
public sealed interface Shape {
    /** What one iteration covers, from the vaguest to the largest. */
    enum Unit {
        SLICE,
        ELEMENT,
        ROW,
        PLANE
    }

    /**
     * Each iteration has a part of its own, {@code bytes} from the last. It is {@code scattered} if an inner loop takes
     * longer steps. If a subscript is the loop's variable plus a number, the {@code offsets} hold the least and the greatest.
     */
    record Follows(Unit unit, List<Long> offsets, boolean wraps, OptionalLong bytes, boolean scattered)
            implements Shape {}

    /** A run whose ends a table gives for each iteration, as in a compressed sparse matrix. */
    record Listed(Optional<String> table) implements Shape {}

    record Indirect(Optional<String> table) implements Shape {}

    /** Every iteration reaches the same elements. */
    record Whole() implements Shape {}

    /** The parts of different iterations overlap, to an extent that is not known. */
    record Sliding() implements Shape {}

    /** Chosen by the thread's number, {@code bytes} apart. */
    record PerThread(OptionalLong bytes) implements Shape {}

    record Unknown(Obstacle obstacle) implements Shape {}
}
