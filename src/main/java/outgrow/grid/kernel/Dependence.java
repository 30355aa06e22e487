package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import outgrow.grid.source.Host;
import outgrow.grid.source.Symbol.Trait;

/** Two accesses, of an earlier and a later loop, that may touch one element while at least one of them writes. */
record Dependence(Access earlier, Access later) {
    static List<Dependence> between(Kernel earlier, Kernel later) {
        List<Dependence> found = new ArrayList<>();
        for (Access one : earlier.accesses()) {
            for (Access other : later.accesses()) {
                boolean bothOwn = earlier.scalars().own().contains(one.key())
                        && later.scalars().own().contains(other.key());
                if ((one.mayWrite() || other.mayWrite())
                        && !bothOwn
                        && mayAlias(one, other)
                        && !(isSame(one, other) && one.isApartFrom(other))) {
                    found.add(new Dependence(one, other));
                }
            }
        }
        return found;
    }

    /** Two pointers to one struct give its members two names, and C's parameters may be any field of their kind. */
    private static boolean mayAlias(Access one, Access other) {
        if (isSame(one, other)) {
            return true;
        }
        List<Access> both = List.of(one, other);
        if (one.field().isPresent() && other.field().isPresent()) {
            return one.field().get().kind().equals(other.field().get().kind())
                    && one.span().source().host() == Host.C
                    && both.stream().anyMatch(access -> access.has(Trait.PARAMETER));
        }
        return both.stream()
                        .allMatch(
                                access -> access.field().isEmpty() && !access.has(Trait.RESTRICT) && !access.isScalar())
                && both.stream()
                        .anyMatch(access -> access.has(Trait.POINTER)
                                || !access.has(Trait.ARRAY)
                                || !access.name().matches("\\w+"));
    }

    /** Fortran can rename what it uses. */
    private static boolean isSame(Access one, Access other) {
        return one.key().equals(other.key())
                || one.key().startsWith(other.key() + ".")
                || other.key().startsWith(one.key() + ".")
                || (one.symbol().isPresent()
                        && one.symbol().equals(other.symbol())
                        && (one.field().isPresent()
                                || one.name().matches("\\w+")
                                || other.name().matches("\\w+")));
    }

    /** How far the earlier loop must have got beyond the later one's point. Fields that alias do so element by element. */
    OptionalLong distanceAlong(String dimension) {
        return isSame(earlier, later) || earlier.field().isPresent()
                ? earlier.leadOver(later, dimension)
                : OptionalLong.empty();
    }

    boolean staysWithinPoint(Domain domain) {
        return domain.dimensions().stream()
                .allMatch(dimension -> distanceAlong(dimension).equals(OptionalLong.of(0)));
    }

    String description() {
        return "'" + later.span().text() + "' at " + later.span().first().place()
                + (isSame(earlier, later) ? " depends on '" : " may be the same memory as '")
                + earlier.span().text() + "' at " + earlier.span().first().place();
    }
}
