package outgrow.distribute;

import java.util.OptionalLong;

/** How a worksharing loop is divided. {@code number} is as in runtime/openmp/schedule.h. */
public record Schedule(long number, OptionalLong chunk) {
    public enum Kind {
        BLOCKS,
        CYCLIC,
        DYNAMIC,
        GUIDED,
        AT_RUN_TIME
    }

    private static final int FIRST_ORDERED = 65;
    private static final int ORDERED = 32;

    public boolean isOrdered() {
        return number >= FIRST_ORDERED;
    }

    public Kind kind() {
        return switch ((int) (isOrdered() ? number - ORDERED : number)) {
            case 33 -> Kind.CYCLIC;
            case 35 -> Kind.DYNAMIC;
            case 36, 46 -> Kind.GUIDED;
            case 37, 47 -> Kind.AT_RUN_TIME;
            default -> Kind.BLOCKS;
        };
    }
}
