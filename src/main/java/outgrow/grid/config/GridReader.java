package outgrow.grid.config;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import outgrow.grid.config.Grid.Dimension;
import outgrow.grid.config.Grid.Location;
import outgrow.grid.config.Grid.Operator;

/** Reads the tables that define the language's words. */
final class GridReader {
    static final String NAME = "[A-Za-z]\\w*";

    private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
    private final Map<String, List<String>> shapes = new LinkedHashMap<>();
    private final Map<String, Location> locations = new LinkedHashMap<>();
    private final Map<String, Map<String, Operator>> operators = new LinkedHashMap<>();

    private GridReader() {}

    static Grid read(Entry root) {
        GridReader reader = new GridReader();
        Entry dimensions = root.require("dimensions", "[dimensions] and, below it, x = { size = 100 }");
        named(dimensions, NAME, Set.of("to", "table")).forEach(reader::readDimension);
        for (Entry shape : named(root.table("shapes"), "\\d+[Dd]|" + NAME, Set.of())) {
            reader.shapes.put(shape.key(), shape.someOf("dimension", reader.dimensions.keySet()));
        }
        named(root.table("locations"), NAME, reader.shapes.keySet()).forEach(reader::readLocation);
        List<String> starts = Stream.concat(reader.locations.keySet().stream(), Stream.of(Grid.ALL))
                .toList();
        root.table("operators").allowing(starts).entries().forEach(reader::readOperators);
        return new Grid(reader.dimensions, reader.shapes, reader.locations, reader.operators);
    }

    /** Fortran cannot tell names apart by their case. */
    static List<Entry> named(Entry table, String pattern, Collection<String> taken) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        seen.addAll(taken);
        for (Entry entry : table.entries()) {
            if (!entry.key().matches(pattern)) {
                throw entry.error(
                        "'" + entry.key() + "' cannot be a name in a program",
                        "Use letters, digits and underscores, and start with a letter.");
            }
            if (!seen.add(entry.key())) {
                throw entry.error(
                        "the name '" + entry.key() + "' is taken", "Choose one that differs by more than case.");
            }
        }
        return table.entries();
    }

    private void readDimension(Entry entry) {
        Entry size = entry.allowing("size", "halo", "periodic").require("size", "size = \"nx\"");
        if (size.expression().matches("0?|-\\d+|-?\\d+\\.\\d.*")) {
            throw size.error(
                    "the size of " + entry.key() + " is not a positive whole number", "Give its number of points.");
        }
        int halo = entry.get("halo").map(given -> given.number(0)).orElse(0);
        boolean periodic = entry.get("periodic").map(Entry::flag).orElse(false);
        if (periodic && halo > 0) {
            throw entry.error(
                    entry.key() + " is periodic and has a halo", "Remove the halo: operators wrap round without one.");
        }
        dimensions.put(entry.key(), new Dimension(entry.key(), size.expression(), halo, periodic));
    }

    private void readLocation(Entry entry) {
        entry.allowing("dimensions", "staggered", "names");
        List<String> own =
                entry.require("dimensions", "dimensions = [\"y\", \"x\"]").someOf("dimension", dimensions.keySet());
        List<String> staggered = entry.get("staggered")
                .map(given -> given.someOf("dimension", dimensions.keySet()))
                .orElse(List.of());
        List<String> names = entry.get("names").stream()
                .flatMap(given -> given.list().stream())
                .map(Entry::text)
                .toList();
        for (Location other : locations.values()) {
            for (String name : names) {
                if (other.names().stream().anyMatch(name::equalsIgnoreCase)) {
                    throw entry.error(
                            "'" + name + "' already names " + other.name(), "Give each location its own names.");
                }
            }
        }
        locations.put(entry.key(), new Location(entry.key(), own, staggered, names));
    }

    private void readOperators(Entry from) {
        Map<String, Operator> read = new LinkedHashMap<>();
        for (Entry entry : named(from, NAME, dimensions.keySet())) {
            read.put(entry.key(), readOperator(entry));
        }
        operators.put(from.key(), read);
    }

    private Operator readOperator(Entry entry) {
        entry.allowing(Stream.concat(Stream.of("to", "table"), dimensions.keySet().stream())
                .toList());
        Optional<String> to = entry.get("to").map(given -> given.oneOf("location", locations.keySet()));
        Optional<String> table = entry.get("table").map(Entry::text);
        List<Entry> moves = entry.entries().stream()
                .filter(move -> dimensions.containsKey(move.key()))
                .toList();
        if (table.isPresent() && !moves.isEmpty()) {
            throw entry.error(
                    entry.key() + " has both a table and offsets", "Make two operators of it, and chain them.");
        }
        List<Integer> lengths = moves.stream()
                .filter(Entry::isList)
                .map(move -> move.list().size())
                .distinct()
                .toList();
        if (lengths.size() > 1 || lengths.contains(0)) {
            throw entry.error(
                    "the lists of " + entry.key() + " are empty or differ in length",
                    "Give each an offset for every neighbour.");
        }
        Map<String, List<String>> offsets = new LinkedHashMap<>();
        for (Entry move : moves) {
            offsets.put(
                    move.key(),
                    move.isList()
                            ? move.list().stream().map(Entry::expression).toList()
                            : Collections.nCopies(lengths.isEmpty() ? 1 : lengths.getFirst(), move.expression()));
        }
        return new Operator(to, table, offsets, !lengths.isEmpty());
    }
}
