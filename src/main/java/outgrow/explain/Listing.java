package outgrow.explain;

import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import outgrow.explain.Annotation.Kind;

/** The user's source, with the explanation under the lines that it is about. */
final class Listing {
    private static final int WIDTH = 100;
    private static final String MARGIN = "      > ";

    /** Longer stretches that nothing is said about are left out. */
    private static final int LONGEST_QUIET = 30;

    private static final int CONTEXT = 6;

    private final StringBuilder text = new StringBuilder();

    private Listing() {}

    static String of(Explanation explanation) {
        List<Annotation> all = Annotation.of(explanation);
        Map<String, List<Annotation>> byFile =
                all.stream().collect(groupingBy(each -> each.place().file()));
        Set<String> files = new LinkedHashSet<>(explanation.sources());
        all.forEach(each -> files.add(each.place().file()));
        Listing listing = new Listing();
        files.forEach(file -> listing.addFile(file, byFile.getOrDefault(file, List.of())));
        listing.addSummary(explanation, all);
        return listing.text.toString();
    }

    private void addFile(String file, List<Annotation> annotations) {
        text.append(Annotation.shortened(file));
        if (annotations.isEmpty()) {
            text.append(": no parallel loop, and no serial loop over arrays\n\n");
            return;
        }
        text.append("\n\n");
        List<String> lines = linesOf(file);
        int shown = 0;
        for (int i = 0; i < annotations.size(); i++) {
            Annotation annotation = annotations.get(i);
            int line = annotation.place().line();
            if (line - shown > LONGEST_QUIET) {
                addLines(lines, shown, shown == 0 ? 0 : shown + 2 * CONTEXT);
                text.append("  ...\n");
                shown = line - CONTEXT;
            }
            addLines(lines, shown, line);
            if (line > Math.max(shown, lines.size())) {
                text.append("%5d |%n".formatted(line));
            }
            shown = line;
            add(
                    annotation,
                    i > 0
                            && annotations.get(i - 1).kind() == Kind.MPI
                            && annotations.get(i - 1).place().equals(annotation.place()));
        }
        boolean cut = lines.size() - shown > LONGEST_QUIET;
        addLines(lines, shown, cut ? shown + 2 * CONTEXT : lines.size());
        text.append(cut ? "  ...\n\n" : "\n");
    }

    /** A #line directive may name a file that does not exist. */
    private static List<String> linesOf(String file) {
        try {
            return SourceText.linesOf(Path.of(file));
        } catch (IOException e) {
            return List.of();
        }
    }

    private void addLines(List<String> lines, int after, int last) {
        for (int i = after; i < Math.min(last, lines.size()); i++) {
            text.append("%5d | %s".formatted(i + 1, lines.get(i)).stripTrailing())
                    .append('\n');
        }
    }

    private void add(Annotation annotation, boolean continuesSketch) {
        String label = switch (annotation.kind()) {
            case PLAIN -> "";
            case ARRAY -> "  ";
            case SLOW -> "SLOW: ";
            case SLOW_ONCE -> "SLOW ONCE: ";
            case MPI -> continuesSketch ? "        " : "In MPI: ";
        };
        String indent = " ".repeat(label.length() + (annotation.kind() == Kind.ARRAY ? 2 : 0));
        List<String> lines = wrapped(annotation.text(), WIDTH - indent.length());
        for (int i = 0; i < lines.size(); i++) {
            text.append(MARGIN)
                    .append(i == 0 ? label : indent)
                    .append(lines.get(i))
                    .append('\n');
        }
    }

    private static List<String> wrapped(String words, int width) {
        List<String> lines = new ArrayList<>();
        String rest = words;
        for (int end = rest.lastIndexOf(' ', width);
                rest.length() > width && end > 0;
                end = rest.lastIndexOf(' ', width)) {
            lines.add(rest.substring(0, end));
            rest = rest.substring(end + 1);
        }
        lines.add(rest);
        return lines;
    }

    private void addSummary(Explanation explanation, List<Annotation> all) {
        long parallel =
                explanation.loops().stream().filter(Explanation.Loop::parallel).count();
        long split =
                explanation.loops().stream().filter(Explanation.Loop::split).count();
        text.append("%s; %s over arrays, %d of them split.%n"
                .formatted(
                        Prose.count(parallel, "parallel loop"),
                        Prose.count(explanation.loops().size() - parallel, "serial loop"),
                        split));
        List<String> verdicts = new ArrayList<>();
        placesOf(all, Kind.SLOW).ifPresent(places -> verdicts.add("May be slow across ranks: " + places + "."));
        placesOf(all, Kind.SLOW_ONCE)
                .ifPresent(places -> verdicts.add("May be slow, but outside all other loops: " + places + "."));
        verdicts.add(
                verdicts.isEmpty()
                        ? "Nothing was found that would be slow across ranks."
                        : "`outgrow profile` measures what each one costs.");
        verdicts.forEach(verdict ->
                wrapped(verdict, WIDTH).forEach(line -> text.append(line).append('\n')));
    }

    private static Optional<String> placesOf(List<Annotation> all, Kind kind) {
        return all.stream()
                .filter(each -> each.kind() == kind)
                .map(each -> Annotation.shortened(each.place().file()) + ":"
                        + each.place().line())
                .distinct()
                .reduce((earlier, later) -> earlier + ", " + later);
    }
}
