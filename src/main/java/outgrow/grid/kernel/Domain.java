package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import outgrow.diagnostics.Spelling;
import outgrow.grid.config.Grid;
import outgrow.grid.config.Grid.Location;
import outgrow.grid.config.Loops;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Token;

/** The points of a {@code foreach}. The dimensions are in their natural order, and added ones come last. */
public record Domain(Optional<Location> location, Map<String, List<Range>> ranges) {
    public record Range(Sum first, Sum last) {
        public boolean isSingle() {
            return first.equals(last);
        }

        public Sum count() {
            return last.minus(first).plus(1);
        }
    }

    /** {@code expression} translates a bound. */
    static Domain of(Step.Foreach loop, Program program, Function<Span, String> expression) {
        Span text = loop.domain();
        Source source = text.source();
        Grid grid = program.grid();
        boolean named = source.isMember(text.from() + 2);
        Optional<Location> location =
                locationCalled(named ? source.token(text.from() + 2) : loop.index(), grid, source.host());
        Function<String, List<Range>> whole = dimension -> List.of(new Range(
                Sum.of(source.host().origin()), program.storage(source.host()).lastInside(location, dimension)));
        Map<String, List<Range>> ranges = new LinkedHashMap<>();
        (location.isPresent()
                        ? grid.kindOf(location, grid.largestShape()).dimensions()
                        : grid.dimensions().keySet())
                .forEach(dimension -> ranges.put(dimension, whole.apply(dimension)));
        for (int at = text.from() + (named ? 3 : 1); at < text.to(); ) {
            Token operator = source.token(at);
            Token name = source.token(at + 1);
            Optional<String> present = source.host().find(ranges.keySet(), name.text());
            Optional<String> known = source.host().find(grid.dimensions().keySet(), name.text());
            boolean hasRanges = at + 2 < text.to() && source.token(at + 2).is("{");
            if (operator.is("*") && present.isPresent()) {
                throw name.error("the grid has '" + name.text() + "' already", "Change its range with | instead of *.");
            } else if (!operator.is("*") && present.isEmpty()) {
                throw name.error(
                        "this grid has no dimension '" + name.text() + "'",
                        Spelling.suggest(name.text(), ranges.keySet()));
            } else if (operator.is("/")) {
                ranges.remove(present.orElseThrow());
            } else if (hasRanges) {
                ranges.put(known.or(() -> present).orElse(name.key()), rangesIn(source.inside(at + 2), expression));
            } else if (operator.is("*") && known.isPresent()) {
                ranges.put(known.get(), whole.apply(known.get()));
            } else {
                throw name.error(
                        "'" + name.text() + "' needs a range", "Write, for example: " + name.text() + "{1..n}");
            }
            at = hasRanges ? source.skip(at + 2) : at + 2;
        }
        if (ranges.isEmpty()) {
            throw text.first().error("no dimension of this grid is left", "Drop fewer, or use a plain loop.");
        }
        Map<String, List<Range>> ordered = new LinkedHashMap<>();
        grid.dimensions().keySet().stream()
                .filter(ranges::containsKey)
                .forEach(dimension -> ordered.put(dimension, List.of()));
        ordered.putAll(ranges);
        return new Domain(location, ordered);
    }

    private static Optional<Location> locationCalled(Token name, Grid grid, Host host) {
        Collection<Location> all = grid.locations().values();
        Optional<Location> found = all.stream()
                .filter(location -> host.find(location.names(), name.text()).isPresent())
                .findFirst();
        if (found.isEmpty() && all.size() > 1) {
            throw name.error(
                    "no location has the name '" + name.text() + "'",
                    Spelling.suggest(
                                    name.text(),
                                    all.stream()
                                            .flatMap(location -> location.names().stream())
                                            .toList()) + " Or add it to a location's names.");
        }
        return found.or(() -> all.stream().findFirst());
    }

    static List<Range> rangesIn(Span inside, Function<Span, String> expression) {
        List<List<Span>> parts =
                inside.split(",").stream().map(part -> part.split("..")).toList();
        if (parts.isEmpty()
                || parts.stream()
                        .anyMatch(ends -> ends.isEmpty()
                                || ends.size() > 2
                                || ends.stream()
                                        .anyMatch(end -> end.isEmpty()
                                                || end.find(token -> token.matches(":|\\.\\.\\.")) < end.find("?")))) {
            throw inside.first().error("this is not a range", "Write {first..last}, {one}, or several with commas.");
        }
        return parts.stream()
                .map(ends ->
                        new Range(Sum.of(expression.apply(ends.getFirst())), Sum.of(expression.apply(ends.getLast()))))
                .toList();
    }

    public Set<String> dimensions() {
        return ranges.keySet();
    }

    /** Of a domain in one piece. */
    public Range range(String dimension) {
        return rangesOf(dimension).getFirst();
    }

    List<Range> rangesOf(String dimension) {
        return Objects.requireNonNull(ranges.get(dimension), dimension);
    }

    /** Those in which a piece has several points. */
    public List<String> iterated() {
        return dimensions().stream()
                .filter(dimension -> !rangesOf(dimension).stream().allMatch(Range::isSingle))
                .toList();
    }

    /** Each with one range in every dimension. */
    public List<Domain> pieces() {
        for (String dimension : dimensions()) {
            if (rangesOf(dimension).size() > 1) {
                return rangesOf(dimension).stream()
                        .flatMap(range -> {
                            Map<String, List<Range>> narrower = new LinkedHashMap<>(ranges);
                            narrower.put(dimension, List.of(range));
                            return new Domain(location, narrower).pieces().stream();
                        })
                        .toList();
            }
        }
        return List.of(this);
    }

    /** Outermost first. An added dimension goes just outside the innermost loop, unless that is the only one. */
    public List<String> nesting(Loops loops) {
        List<String> order = new ArrayList<>(
                loops.order().stream().filter(ranges::containsKey).toList());
        int place = order.size() < 2 ? order.size() : order.size() - 1;
        order.addAll(
                place,
                dimensions().stream()
                        .filter(dimension -> !loops.order().contains(dimension))
                        .toList());
        return order;
    }
}
