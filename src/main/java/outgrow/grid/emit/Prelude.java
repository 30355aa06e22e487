package outgrow.grid.emit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.Grid;
import outgrow.grid.config.Kind;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Storage;
import outgrow.grid.kernel.Sum;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;

/** The macros and functions at the top of a translation: those that its {@code text} uses. It includes no header, which would come before the user's feature macros. */
record Prelude(Program program, Source source, String text) {
    private static final List<String> C_MACROS = List.of(
            "GRID_MIN(a, b) ((a) < (b) ? (a) : (b))",
            "GRID_MAX(a, b) ((a) > (b) ? (a) : (b))",
            "GRID_WRAP(i, n) ((i) >= 0 && (i) < (n) ? (i) : ((i) % (n) + (n)) % (n))",
            "GRID_LEAST(a, b) __extension__({ __auto_type grid_a = (a); __auto_type grid_b = (b); grid_b < grid_a ? grid_b : grid_a; })",
            "GRID_GREATEST(a, b) __extension__({ __auto_type grid_a = (a); __auto_type grid_b = (b); grid_b > grid_a ? grid_b : grid_a; })");

    String write() {
        String support = source.host() == Host.C
                ? addressing()
                        + C_MACROS.stream()
                                .filter(macro -> text.contains(macro.substring(0, macro.indexOf('(') + 1)))
                                .map(macro -> "#define " + macro + "\n")
                                .collect(Collectors.joining())
                        + resourceIf("grid_require(", "allocate.h")
                        + resourceIf("grid_record(", "timers.h")
                : resourceIf("use grid_timers,", "timers.f90").replace("grid_timers", Timers.moduleOf(source));
        return macros(support + text) + support;
    }

    private String macros(String all) {
        Configuration configuration = program.configuration();
        Set<String> words = Pattern.compile("\\w+")
                .matcher(all + " " + String.join(" ", configuration.macros().values()))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        return configuration.macros().keySet().stream()
                .filter(name -> source.host() == Host.C && words.contains(name))
                .map(name ->
                        "#ifndef %s\n#define %s %s\n#endif\n".formatted(name, name, configuration.replacementOf(name)))
                .collect(Collectors.joining());
    }

    private String addressing() {
        Grid grid = program.grid();
        Storage storage = program.storage(Host.C);
        return Stream.concat(
                        Stream.of(Optional.<Grid.Location>empty()),
                        grid.locations().values().stream().map(Optional::of))
                .flatMap(location -> Stream.concat(Stream.of(List.<String>of()), grid.shapes().values().stream())
                        .map(shape -> grid.kindOf(location, shape)))
                .distinct()
                .filter(kind -> !kind.dimensions().isEmpty()
                        && Pattern.compile("\\b(AT|POINTS)_" + storage.nameOf(kind) + "\\b")
                                .matcher(text)
                                .find())
                .map(kind -> "#define AT_%s(%s) (%s)\n#define POINTS_%s ((long)%s)\n"
                        .formatted(
                                storage.nameOf(kind),
                                kind.dimensions().stream()
                                        .map(program::variable)
                                        .collect(Collectors.joining(", ")),
                                offsetIn(kind, storage),
                                storage.nameOf(kind),
                                storage.order(kind).stream()
                                        .map(dimension -> factor(storage.extent(kind, dimension)))
                                        .collect(Collectors.joining(" * "))))
                .collect(Collectors.joining());
    }

    private String offsetIn(Kind kind, Storage storage) {
        Optional<Sum> offset = Optional.empty();
        for (String dimension : storage.order(kind)) {
            Sum own = new Sum((offset.isEmpty() ? "(long)(" : "(") + program.variable(dimension) + ")", 0)
                    .minus(storage.first(dimension));
            offset = Optional.of(offset.map(slower ->
                            new Sum("(" + slower + ") * " + factor(storage.extent(kind, dimension)), 0).plus(own))
                    .orElse(own));
        }
        return offset.orElseThrow().toString();
    }

    /** A name may be the user's macro, without brackets of its own. */
    private static String factor(Sum extent) {
        return extent.isNumber() ? extent.toString() : "(" + extent + ")";
    }

    private String resourceIf(String use, String name) {
        try (InputStream stream = Objects.requireNonNull(Prelude.class.getResourceAsStream(name))) {
            return text.contains(use) ? new String(stream.readAllBytes(), ISO_8859_1) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
