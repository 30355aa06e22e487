package outgrow.grid.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.tomlj.Toml;
import outgrow.diagnostics.Failure;

/** Gives a configuration another layout and other loops, and keeps the rest of its text. */
public final class ConfigurationWriter {
    private static final Pattern HEADING = Pattern.compile("\\s*\\[\\s*\"?(\\w+)\"?(\\..*)?\\s*]\\s*(#.*)?");
    private static final Pattern TOP_LEVEL_KEY = Pattern.compile("\\s*(layout|loops)\\s*[.=].*");

    private final Path file;
    private final String kept;

    public ConfigurationWriter(Path file) {
        this.file = file;
        StringBuilder text = new StringBuilder();
        String table = "";
        for (String line : Configuration.textOf(file).lines().toList()) {
            Matcher heading = HEADING.matcher(line);
            table = heading.matches() ? heading.group(1) : table;
            if (!table.matches("layout|loops")
                    && !(table.isEmpty() && TOP_LEVEL_KEY.matcher(line).matches())) {
                text.append(line).append('\n');
            }
        }
        kept = text.toString().stripTrailing();
    }

    public String with(Layout layout, Loops loops) {
        String text = """
                %s

                [layout]
                order = %s
                padding = %s
                components = "%s"
                together = %s

                [loops]
                order = %s
                block = %s
                simd = %b
                fuse = %s
                """.formatted(
                        kept,
                        names(layout.order()),
                        sizes(layout.padding()),
                        layout.innerComponents() ? "inner" : "outer",
                        groups(layout.together()),
                        names(loops.order()),
                        sizes(loops.block()),
                        loops.simd(),
                        loops.fuseAll() ? "\"all\"" : loops.fusions().isEmpty() ? "\"none\"" : groups(loops.fusions()));
        if (Toml.parse(text).hasErrors()) {
            throw Failure.of(
                    "cannot replace the layout and the loops in " + file,
                    "Write their keys under the headings [layout] and [loops].");
        }
        return text;
    }

    private static String names(List<String> names) {
        return names.stream().map(name -> '"' + name + '"').collect(Collectors.joining(", ", "[", "]"));
    }

    private static String groups(List<List<String>> groups) {
        return groups.stream().map(ConfigurationWriter::names).collect(Collectors.joining(", ", "[", "]"));
    }

    private static String sizes(Map<String, Integer> sizes) {
        return sizes.isEmpty()
                ? "{}"
                : sizes.entrySet().stream()
                        .map(size -> size.getKey() + " = " + size.getValue())
                        .collect(Collectors.joining(", ", "{ ", " }"));
    }
}
