package outgrow.ad.lint;

import com.google.gson.GsonBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.ad.edit.Project;
import outgrow.ad.edit.SourceFile;
import outgrow.clang.Span;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Place;

/** How findings are printed. */
public enum Format {
    TEXT,
    SARIF;

    public String render(Linter.Result result) {
        return this == SARIF
                ? sarif(result)
                : result.findings().stream()
                        .map(finding -> text(finding, fileOf(result, finding.span())))
                        .collect(Collectors.joining());
    }

    private static SourceFile fileOf(Linter.Result result, Span span) {
        return Objects.requireNonNull(result.files().get(span.file()));
    }

    private static String before(SourceFile file, int offset) {
        return Encoding.decode(file.text().substring(file.lineStart(offset), offset));
    }

    private static String text(Finding finding, SourceFile file) {
        int start = finding.span().start();
        int line = file.lineAt(start);
        String lead = before(file, start);
        String source = Encoding.decode(file.lineAround(start)).replaceAll("[\\p{Cntrl}&&[^\\t]]", " ");
        int marked = Math.min(
                Encoding.decode(file.text().substring(start, finding.span().end()))
                        .length(),
                source.length() - lead.length());
        Place place = new Place(Project.shown(file.path()), line, lead.length() + 1);
        return String.format(
                Locale.ROOT,
                "%s: warning: %s [%s]%n%5d | %s%n      | %s^%s%n%s: note: %s%s%n",
                place,
                finding.message(),
                finding.check().id(),
                line,
                source,
                lead.replaceAll("[^\\t]", " "),
                "~".repeat(Math.max(0, marked - 1)),
                place,
                finding.remedy(),
                finding.edits().isEmpty() ? "" : " --fix does this.");
    }

    private static String sarif(Linter.Result result) {
        List<Object> rules = Stream.of(Check.values())
                .<Object>map(check -> Map.of("id", check.id(), "shortDescription", Map.of("text", check.summary())))
                .toList();
        List<Object> results = result.findings().stream()
                .<Object>map(finding -> Map.of(
                        "ruleId", finding.check().id(),
                        "level", "warning",
                        "message", Map.of("text", finding.message() + ". " + finding.remedy()),
                        "locations",
                                List.of(Map.of(
                                        "physicalLocation",
                                        Map.of(
                                                "artifactLocation",
                                                        Map.of(
                                                                "uri",
                                                                uriOf(finding.span()
                                                                        .file())),
                                                "region", regionOf(fileOf(result, finding.span()), finding.span()))))))
                .toList();
        Map<String, Object> run =
                Map.of("tool", Map.of("driver", Map.of("name", "outgrow ad lint", "rules", rules)), "results", results);
        Map<String, Object> log = Map.of(
                "$schema", "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", List.of(run));
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(sorted(log)) + "\n";
    }

    /** The order of {@link Map#of} differs from run to run. */
    private static Object sorted(Object tree) {
        return switch (tree) {
            case Map<?, ?> map ->
                new TreeMap<>(map.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> String.valueOf(entry.getKey()),
                                entry -> sorted(Objects.requireNonNull(entry.getValue())))));
            case List<?> list ->
                list.stream().map(item -> sorted(Objects.requireNonNull(item))).toList();
            default -> tree;
        };
    }

    private static Map<String, Integer> regionOf(SourceFile file, Span span) {
        return Map.of(
                "startLine",
                file.lineAt(span.start()),
                "startColumn",
                before(file, span.start()).length() + 1,
                "endLine",
                file.lineAt(span.end()),
                "endColumn",
                before(file, span.end()).length() + 1);
    }

    private static String uriOf(Path file) {
        return Project.shown(file).startsWith("/")
                ? file.toUri().toASCIIString()
                : Path.of("")
                        .toAbsolutePath()
                        .toUri()
                        .relativize(
                                Path.of(Project.shown(file)).toAbsolutePath().toUri())
                        .toASCIIString();
    }
}
