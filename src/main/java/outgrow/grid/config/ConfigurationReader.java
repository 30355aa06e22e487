package outgrow.grid.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads version 1 of the format, which docs/grid-configuration.md describes. */
final class ConfigurationReader {
    private static final int VERSION = 1;

    private final List<String> dimensions;

    private ConfigurationReader(Grid grid) {
        dimensions = List.copyOf(grid.dimensions().keySet());
    }

    static Configuration read(String file, String text) {
        Entry root = Entry.parse(file, text);
        root.get("version").filter(version -> version.number(1) > VERSION).ifPresent(version -> {
            throw version.error("version " + version.value() + " is newer than this Outgrow", "Use a later release.");
        });
        root.allowing(
                        "version",
                        "target",
                        "timers",
                        "macros",
                        "dimensions",
                        "shapes",
                        "locations",
                        "operators",
                        "layout",
                        "loops")
                .require("version", "version = " + VERSION + " in the first line");
        Grid grid = GridReader.read(root);
        ConfigurationReader reader = new ConfigurationReader(grid);
        Map<String, String> macros = new LinkedHashMap<>();
        GridReader.named(root.table("macros"), GridReader.NAME, Set.of())
                .forEach(macro -> macros.put(macro.key(), macro.expression()));
        Layout layout = reader.layout(root.table("layout"));
        return new Configuration(
                root.get("target").map(ConfigurationReader::target).orElse(Target.DISTRIBUTED),
                root.get("timers").map(Entry::flag).orElse(false),
                macros,
                grid,
                layout,
                reader.loops(root.table("loops"), layout),
                new Configuration.Places(
                        root.table("layout").table("together").place(),
                        root.table("loops").table("fuse").place()));
    }

    private static Target target(Entry entry) {
        List<String> names = Stream.of(Target.values()).map(Target::toString).toList();
        return Target.valueOf(entry.oneOf("target", names).toUpperCase(Locale.ROOT));
    }

    private Layout layout(Entry table) {
        table.allowing("order", "padding", "components", "together");
        return new Layout(
                table.get("order").map(this::order).orElse(dimensions),
                sizes(table.table("padding")),
                table.get("components")
                        .filter(given ->
                                given.oneOf("value", List.of("outer", "inner")).equals("inner"))
                        .isPresent(),
                table.get("together").map(ConfigurationReader::groups).orElse(List.of()));
    }

    private Loops loops(Entry table, Layout layout) {
        Optional<Entry> fuse = table.allowing("order", "block", "simd", "fuse").get("fuse");
        return new Loops(
                table.get("order").map(this::order).orElse(layout.order()),
                sizes(table.table("block")),
                table.get("simd").map(Entry::flag).orElse(true),
                fuse.filter(given -> !given.isList()
                                && given.oneOf("value", List.of("none", "all")).equals("all"))
                        .isPresent(),
                fuse.filter(Entry::isList).map(ConfigurationReader::groups).orElse(List.of()));
    }

    private List<String> order(Entry entry) {
        List<String> order = entry.someOf("dimension", dimensions);
        if (order.size() < dimensions.size()) {
            throw entry.error(
                    "the order leaves out a dimension", "List all of: " + String.join(", ", dimensions) + ".");
        }
        return order;
    }

    private Map<String, Integer> sizes(Entry table) {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        table.allowing(dimensions).entries().forEach(entry -> sizes.put(entry.key(), entry.number(1)));
        return sizes;
    }

    private static List<List<String>> groups(Entry entry) {
        List<List<String>> groups = new ArrayList<>();
        for (Entry group : entry.list()) {
            if (!group.isList() || group.list().size() < 2) {
                throw entry.error(
                        entry.key() + " must be lists of two or more names",
                        "Write, for example: " + entry.key() + " = [[\"a\", \"b\"]]");
            }
            groups.add(group.list().stream().map(Entry::text).toList());
        }
        List<String> all = groups.stream().flatMap(List::stream).toList();
        if (entry.key().equals("together") && Set.copyOf(all).size() < all.size()) {
            throw entry.error("together names a field twice", "A field can be in one structure only.");
        }
        return groups;
    }
}
