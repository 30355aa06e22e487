package outgrow.analysis;

import java.util.HashSet;
import java.util.Set;
import outgrow.llvm.Value;

/** How far an analysis may guess. */
sealed interface Rigour {
    /** Whether an operation may be taken for its counterpart on signed machine words. */
    boolean follows(Value operation);

    /** Notes a load whose value is taken to be what memory held before the loop. */
    void reliesOn(Value load);

    /** Assumes that nothing overflows or is negative where that would matter. */
    record Hint() implements Rigour {
        @Override
        public boolean follows(Value operation) {
            return true;
        }

        @Override
        public void reliesOn(Value load) {}
    }

    /**
     * Every polynomial equals its value, sign-extended, provided that nothing writes what {@code steering} reads.
     * {@code exact} are operations that are known to stay in range.
     */
    record Proof(Set<Value> steering, Set<Value> exact) implements Rigour {
        Proof() {
            this(new HashSet<>(), Set.of());
        }

        @Override
        public boolean follows(Value operation) {
            return exact.contains(operation) || isExactByItself(operation);
        }

        private static boolean isExactByItself(Value operation) {
            return switch (operation.opcode()) {
                case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT ->
                    isWide(operation)
                            || (operation.isInstruction() && !isTruth(operation) && operation.cannotOverflowSigned());
                case POINTER_TO_INTEGER -> isWide(operation);
                case INTEGER_TO_POINTER -> isWide(operation.operand(0));
                case ZERO_EXTEND -> isTruth(operation.operand(0));
                case SIGN_EXTEND -> !isTruth(operation.operand(0));
                case COMPARE -> !operation.isUnsigned() && !isTruth(operation.operand(0));
                case DIVIDE, REMAINDER, SHIFT_RIGHT, AND, OR, XOR, SELECT, ELEMENT_POINTER -> true;
                default -> false;
            };
        }

        @Override
        public void reliesOn(Value load) {
            steering.add(load);
        }

        private static boolean isWide(Value value) {
            return value.type().isInteger() && value.type().bits() == Long.SIZE;
        }

        /** True counts as one, not as minus one. */
        private static boolean isTruth(Value value) {
            return value.type().isInteger() && value.type().bits() == 1;
        }
    }
}
