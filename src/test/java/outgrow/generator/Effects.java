package outgrow.generator;

import static java.util.Collections.disjoint;
import static java.util.stream.Collectors.toSet;

import java.util.Set;
import java.util.stream.Stream;

/** The shared variables that some code reads and writes, by name. They decide where a barrier is needed. */
record Effects(Set<String> reads, Set<String> writes) {
    static final Effects NONE = new Effects(Set.of(), Set.of());

    Effects reading(String name) {
        return and(new Effects(Set.of(name), Set.of()));
    }

    Effects writing(String name) {
        return and(new Effects(Set.of(), Set.of(name)));
    }

    Effects and(Effects other) {
        return new Effects(union(reads, other.reads), union(writes, other.writes));
    }

    boolean conflictWith(Effects other) {
        return !disjoint(writes, other.writes) || !disjoint(writes, other.reads) || !disjoint(reads, other.writes);
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(toSet());
    }
}
