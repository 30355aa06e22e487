package outgrow.profile;

import static java.util.Comparator.comparingDouble;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import outgrow.explain.Explanation;
import outgrow.explain.SourceText;
import outgrow.profile.trace.Location;

/** The user's source, with what happened at each line. A long file is shown around the lines that matter. */
final class SourceView {
    private static final int MOST_FILES = 24;
    private static final int LINES_OF_A_SHORT_FILE = 300;
    private static final int CONTEXT = 4;
    private static final int MOST_LINES_OF_A_LOOP = 60;
    private static final double NOTABLE_SHARE = 0.002;

    private static final class Marks {
        double share;
        final Tally tally = new Tally();
        final Set<String> notes = new LinkedHashSet<>();
    }

    private final Analysis analysis;
    private final Map<String, NavigableMap<Integer, Marks>> files = new HashMap<>();

    SourceView(Analysis analysis, List<Report.Finding> findings) {
        this.analysis = analysis;
        double samples = (double) analysis.usage().samples.values().stream()
                .mapToLong(Long::longValue)
                .sum();
        analysis.usage().samples.forEach((sample, count) -> at(sample.location()).share += count / samples);
        analysis.ledger()
                .entries
                .forEach((key, entry) -> at(key.location()).tally.add(entry.tally, 1));
        analysis.usage()
                .sites
                .forEach((location, site) ->
                        at(location).tally.waited += analysis.trace().isPlainMpi() ? 0 : site.waited);
        findings.stream()
                .filter(Report.Finding::alarm)
                .forEach(finding -> at(finding.location()).notes.add(finding.text()));
        files.remove(Location.UNKNOWN.file());
    }

    List<Report.Source> sources() {
        return files.entrySet().stream()
                .sorted(comparingDouble(file -> -file.getValue().values().stream()
                        .mapToDouble(this::weightOf)
                        .sum()))
                .limit(MOST_FILES)
                .flatMap(file -> sourceOf(file.getKey(), file.getValue()).stream())
                .toList();
    }

    private Marks at(Location location) {
        return files.computeIfAbsent(location.file(), _ -> new TreeMap<>())
                .computeIfAbsent(location.line(), _ -> new Marks());
    }

    private double weightOf(Marks marks) {
        return marks.share
                + marks.tally.waited
                        / analysis.threads()
                        / (double) analysis.trace().end();
    }

    private Optional<Report.Source> sourceOf(String file, NavigableMap<Integer, Marks> marks) {
        List<String> text;
        try {
            text = SourceText.linesOf(Path.of(file));
        } catch (IOException e) {
            return Optional.empty();
        }
        BitSet shown = new BitSet();
        shown.set(0, text.size() <= LINES_OF_A_SHORT_FILE ? text.size() + 1 : 0);
        marks.forEach((line, here) -> {
            if (weightOf(here) >= NOTABLE_SHARE) {
                shown.set(Math.max(line - CONTEXT, 0), line + CONTEXT + 1);
            }
        });
        for (Explanation.Loop loop : analysis.program().loopsIn(file)) {
            if (loop.parallel() && shown.get(loop.line(), loop.lastLine() + 1).cardinality() > 0) {
                shown.set(loop.line(), Math.min(loop.lastLine(), loop.line() + MOST_LINES_OF_A_LOOP) + 1);
                Set<String> notes = marks.computeIfAbsent(loop.line(), _ -> new Marks()).notes;
                loop.arrays().forEach(array -> notes.add("`" + array.name() + "`: " + array.footprint()));
            }
        }
        return Optional.of(new Report.Source(
                file,
                shown.stream()
                        .filter(line -> line >= 1 && line <= text.size())
                        .mapToObj(line -> {
                            Marks here = marks.getOrDefault(line, new Marks());
                            return new Report.Line(
                                    line,
                                    text.get(line - 1),
                                    here.share,
                                    Math.round(here.tally.bytes),
                                    here.tally.waited / 1e9,
                                    List.copyOf(here.notes));
                        })
                        .toList()));
    }
}
