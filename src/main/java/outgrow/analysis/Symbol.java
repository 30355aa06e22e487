package outgrow.analysis;

import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** What a {@link Polynomial} is made of. Each stands for a signed machine word. */
public sealed interface Symbol {
    /** A value that is at hand before the loop starts. */
    record Given(Value value) implements Symbol {}

    /** The ends of the range of iterations that is asked about. */
    enum Bound implements Symbol {
        FIRST,
        LAST
    }

    /** Counts the iterations of one loop. Each instance is a counter of its own. */
    final class Counter implements Symbol {}

    /** What memory holds when the loop starts. */
    record Loaded(Polynomial address, Type type) implements Symbol {}

    record Operation(Operator operator, Polynomial left, Polynomial right) implements Symbol {}

    /** Anything that the analysis cannot follow. A polynomial that has it is nothing else. */
    enum Unknown implements Symbol {
        VALUE
    }

    /** Comparisons give one or zero. */
    enum Operator {
        DIVIDE,
        REMAINDER,
        SHIFT_LEFT,
        SHIFT_RIGHT,
        AND,
        OR,
        XOR,
        MINIMUM,
        MAXIMUM,
        LESS,
        EQUAL
    }
}
