package outgrow.grid.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.InputFile;
import outgrow.diagnostics.Place;

/** A configuration file. {@code places} has the keys that only the sources can show to be wrong. */
public record Configuration(
        Target target,
        boolean timers,
        Map<String, String> macros,
        Grid grid,
        Layout layout,
        Loops loops,
        Places places) {
    public record Places(Place together, Place fuse) {}

    public static Configuration read(Path file) {
        return ConfigurationReader.read(file.toString(), textOf(file));
    }

    static String textOf(Path file) {
        return Encoding.withPlainBlanks(
                new InputFile(file, "Name a grid's configuration, which is a TOML file.").text());
    }

    /** In brackets if it is arithmetic. */
    public String replacementOf(String macro) {
        String value = macros.getOrDefault(macro, macro);
        return value.matches("-.*|.*[\\w)]\\s*[-+*/].*") ? "(" + value + ")" : value;
    }

    public Configuration withTimers() {
        return new Configuration(target, true, macros, grid, layout, loops, places);
    }

    public Configuration fusingAll() {
        return new Configuration(
                target,
                timers,
                macros,
                grid,
                layout,
                new Loops(loops.order(), loops.block(), loops.simd(), true, List.of()),
                places);
    }

    /** Each definition is NAME or NAME=VALUE, as after {@code -D}. Those of other names are the compiler's business. */
    public Configuration overriddenBy(List<String> definitions) {
        Map<String, String> changed = new LinkedHashMap<>(macros);
        for (String definition : definitions) {
            List<String> parts = List.of(definition.split("=", 2));
            changed.replace(parts.getFirst(), parts.size() > 1 ? parts.getLast() : "1");
        }
        return new Configuration(target, timers, changed, grid, layout, loops, places);
    }
}
