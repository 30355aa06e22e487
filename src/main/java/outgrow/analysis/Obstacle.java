package outgrow.analysis;

import outgrow.llvm.Value;

/** Why an analysis gave up, and at which instruction. */
public record Obstacle(Kind kind, Value where) {
    public enum Kind {
        /** The loop has no test of a counter against a fixed bound. */
        UNCOUNTED,
        CALL_IN_TEST,
        LEAVES_EARLY,
        MAY_THROW,
        /** A phi whose value does not step evenly. */
        CARRIED,
        /** Of a function whose code is not at hand. */
        CALL,
        /** An atomic or volatile access. */
        SYNCHRONISES,
        /** A variable of one iteration or call that lives in memory. */
        LOCAL_STORAGE,
        /** An access whose address cannot be followed. */
        ADDRESS,
        /** The addresses are known, but listing them would cost as much as the loop. */
        IRREGULAR,
        WRITES_NOTHING,
        /** Every iteration writes one place. */
        SAME_PLACE,
        SHORT,
        TOO_COMPLEX,
        /** A value that is computed from floating-point numbers. */
        FLOATING
    }
}
