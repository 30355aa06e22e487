package outgrow.llvm;

/** An integer comparison, without regard to sign. One that is built is signed. */
public enum Comparison {
    EQUAL(32),
    UNEQUAL(33),
    GREATER(38),
    AT_LEAST(39),
    LESS(40),
    AT_MOST(41);

    static final int FIRST_UNSIGNED = 34;

    final int number;

    Comparison(int number) {
        this.number = number;
    }

    public Comparison negated() {
        return switch (this) {
            case EQUAL -> UNEQUAL;
            case UNEQUAL -> EQUAL;
            case GREATER -> AT_MOST;
            case AT_LEAST -> LESS;
            case LESS -> AT_LEAST;
            case AT_MOST -> GREATER;
        };
    }

    public boolean holds(long left, long right) {
        return switch (this) {
            case EQUAL -> left == right;
            case GREATER -> left > right;
            case LESS -> left < right;
            case UNEQUAL, AT_MOST, AT_LEAST -> !negated().holds(left, right);
        };
    }

    static Comparison of(int number) {
        return switch (number) {
            case 32 -> EQUAL;
            case 33 -> UNEQUAL;
            case 34, 38 -> GREATER;
            case 35, 39 -> AT_LEAST;
            case 36, 40 -> LESS;
            case 37, 41 -> AT_MOST;
            default -> throw new IllegalArgumentException("predicate " + number);
        };
    }
}
