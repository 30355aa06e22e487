package outgrow.grid.config;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What a configuration says about the grid itself. {@code dimensions} are in their natural order, slowest first. */
public record Grid(
        Map<String, Dimension> dimensions,
        Map<String, List<String>> shapes,
        Map<String, Location> locations,
        Map<String, Map<String, Operator>> operators) {
    /** Stands for every location among the keys of {@link #operators}. */
    static final String ALL = "all";

    /** {@code size} is an expression of the host language. */
    public record Dimension(String name, String size, int halo, boolean periodic) {}

    public record Location(String name, List<String> dimensions, List<String> staggered, List<String> names) {}

    /** It has a table or offsets. Without an argument, each list of offsets has one entry. */
    public record Operator(
            Optional<String> to, Optional<String> table, Map<String, List<String>> offsets, boolean takesArgument) {}

    public Dimension dimension(String name) {
        return Objects.requireNonNull(dimensions.get(name), name);
    }

    public Location location(String name) {
        return Objects.requireNonNull(locations.get(name), name);
    }

    public Map<String, Operator> operatorsFrom(Optional<Location> location) {
        Map<String, Operator> all = new LinkedHashMap<>(operators.getOrDefault(ALL, Map.of()));
        location.ifPresent(from -> all.putAll(operators.getOrDefault(from.name(), Map.of())));
        return all;
    }

    public List<String> largestShape() {
        return shapes.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    }

    public Kind kindOf(Optional<Location> location, List<String> shape) {
        return new Kind(
                location,
                dimensions.keySet().stream()
                        .filter(name -> shape.contains(name)
                                || location.filter(at -> at.dimensions().contains(name))
                                        .isPresent())
                        .toList());
    }

    /** Whether the location has one point more than the dimension's size. */
    public boolean isStaggered(Optional<Location> location, String dimension) {
        return !dimension(dimension).periodic()
                && location.filter(at -> at.staggered().contains(dimension)).isPresent();
    }
}
