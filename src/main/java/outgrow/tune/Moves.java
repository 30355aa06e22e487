package outgrow.tune;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.Choices;

/** The rounds of the search. Each proposes changes to the best setting so far. */
record Moves(Choices choices) {
    private static final int MOST_PERMUTED = 6;
    private static final int MOST_ORDERS = 6;
    private static final int VECTOR = 16;

    List<Function<Setting, List<Setting>>> rounds() {
        Function<Setting, List<Setting>> fusion = best -> List.of(best.withFusion(true), best.withFusion(false));
        return List.of(
                fusion,
                best -> orders(best.layout().order()).stream()
                        .map(best::withOrder)
                        .toList(),
                fusion, // it pays only in an order whose rows fit the cache
                best -> innermost(best.loops().order()).stream()
                        .flatMap(dimension ->
                                Stream.of(0, 256, 1024, 4096).map(points -> best.withBlock(dimension, points)))
                        .toList(),
                best -> middle(best.loops().order()).stream()
                        .flatMap(dimension -> Stream.of(0, 16, 64).map(points -> best.withBlock(dimension, points)))
                        .toList(),
                best -> best.loops().fuseAll()
                        ? halves().stream()
                                .map(fusions -> best.withFusions("fusions half as long", fusions))
                                .toList()
                        : List.of(),
                best -> choices.hasComponents() ? List.of(best.withOtherComponents()) : List.of(),
                best -> List.of(best.withStructures(List.of()), best.withStructures(choices.structures())),
                best -> innermost(best.layout().order()).stream()
                        .flatMap(dimension ->
                                Stream.of(0, VECTOR).map(multiple -> best.withPadding(dimension, multiple)))
                        .toList(),
                best -> List.of(best.withOtherSimd()));
    }

    /** A long fusion may have more streams than the cache holds. */
    private Optional<List<List<String>>> halves() {
        List<List<String>> halves = choices.fusions().stream()
                .flatMap(loops -> loops.size() < 4
                        ? Stream.of(loops)
                        : Stream.of(loops.subList(0, loops.size() / 2), loops.subList(loops.size() / 2, loops.size())))
                .toList();
        return Optional.of(halves).filter(_ -> !halves.equals(choices.fusions()));
    }

    /** Orders that differ only between dimensions that never meet count once. */
    private List<List<String>> orders(List<String> current) {
        Set<Set<List<String>>> seen = new HashSet<>(Set.of(nestings(current)));
        return (current.size() > MOST_PERMUTED ? Stream.of(current.reversed()) : permutations(current))
                .filter(order -> seen.add(nestings(order)))
                .limit(MOST_ORDERS - 1)
                .toList();
    }

    private static Stream<List<String>> permutations(List<String> items) {
        return items.isEmpty()
                ? Stream.of(List.of())
                : items.stream()
                        .flatMap(first -> permutations(items.stream()
                                        .filter(item -> !item.equals(first))
                                        .toList())
                                .map(rest -> Stream.concat(Stream.of(first), rest.stream())
                                        .toList()));
    }

    private Set<List<String>> nestings(List<String> order) {
        return choices.domains().stream()
                .map(domain -> order.stream().filter(domain::contains).toList())
                .collect(Collectors.toSet());
    }

    private List<String> innermost(List<String> order) {
        return nestings(order).stream()
                .filter(nesting -> nesting.size() > 1)
                .map(List::getLast)
                .distinct()
                .sorted()
                .toList();
    }

    private List<String> middle(List<String> order) {
        return nestings(order).stream()
                .filter(nesting -> nesting.size() > 2)
                .map(nesting -> nesting.get(1))
                .distinct()
                .sorted()
                .toList();
    }
}
