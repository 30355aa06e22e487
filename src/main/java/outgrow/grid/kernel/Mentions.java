package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a {@link Rewriter} has met. */
final class Mentions {
    static final String C_ASSIGNMENT = "(<<|>>|[-+*/%&|^])?=|\\+\\+|--";

    final Set<Access> accesses = new LinkedHashSet<>();

    /** The positions of the callees' names. */
    final Set<Integer> calls = new TreeSet<>();

    /** Those that are used as values. */
    final List<Coordinate> coordinates = new ArrayList<>();

    /** Every name that the translation has, and a position at which to look it up. */
    final Map<String, Integer> names = new LinkedHashMap<>();
}
