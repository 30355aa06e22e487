package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a {@link Rewriter} has met. */
final class Mentions {
    final Set<Access> accesses = new LinkedHashSet<>();

    /** The positions of the callees' names. */
    final Set<Integer> calls = new TreeSet<>();

    /** Those that are used as values. */
    final List<Coordinate> coordinates = new ArrayList<>();

    /** The names that inlining replaces if they are parameters. */
    final Set<Kernel.Name> names = new LinkedHashSet<>();

    /** Those that come from macros, kinds and the configuration. */
    final Set<Kernel.Name> implied = new LinkedHashSet<>();
}
