package outgrow.ad.lint;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.ad.edit.Draft;
import outgrow.ad.edit.Edit;
import outgrow.ad.edit.Project;
import outgrow.ad.edit.SourceFile;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Spelling;

/** {@code outgrow ad lint}. */
public final class Linter {
    /** {@code files} has the text that each finding refers to. */
    public record Result(List<Finding> findings, Map<Path, SourceFile> files) {}

    /** {@code remaining} is about the draft's text. */
    public record Mending(Draft draft, int mended, Result remaining) {}

    private static final String HEADER = "outgrow_ad.h";
    private static final int MOST_ROUNDS = 100;

    private final Project project;
    private final String type;

    public Linter(Project project, String type) {
        this.project = project;
        this.type = type;
    }

    public Result lint() {
        return lint(new Draft());
    }

    /** A mended finding may uncover others, and edits that clash take turns, so it goes round until nothing changes. */
    public Mending mend() {
        Draft draft = new Draft();
        int mended = 0;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Result result = lint(draft);
            Map<Path, Set<Edit>> chosen = new HashMap<>();
            for (Finding finding : result.findings()) {
                boolean fits = finding.edits().stream()
                        .allMatch(edit -> chosen.getOrDefault(edit.span().file(), Set.of()).stream()
                                .noneMatch(edit::clashesWith));
                if (fits && !finding.edits().isEmpty()) {
                    finding.edits()
                            .forEach(edit -> chosen.computeIfAbsent(edit.span().file(), _ -> new LinkedHashSet<>())
                                    .add(edit));
                    mended++;
                }
            }
            if (chosen.isEmpty()) {
                return new Mending(draft, mended, result);
            }
            draft.apply(
                    chosen.entrySet().stream()
                            .flatMap(file -> withHeader(
                                    Objects.requireNonNull(result.files().get(file.getKey())), file.getValue()))
                            .toList(),
                    result.files());
        }
        throw Failure.of(
                "the edits had not settled after " + MOST_ROUNDS + " rounds, so no file was changed",
                "Please report it, with the input.");
    }

    private static Stream<Edit> withHeader(SourceFile file, Set<Edit> edits) {
        OptionalInt firstUse = edits.stream()
                .filter(edit -> edit.text().contains(Inspection.SUPPORT))
                .mapToInt(edit -> edit.span().start())
                .min();
        return Stream.concat(
                firstUse.stream().boxed().flatMap(limit -> file.including(HEADER, limit).stream()), edits.stream());
    }

    private Result lint(Draft draft) {
        Facts all = new Facts();
        project.inspect(draft, (source, unit) -> Walk.over(project, source, unit, type))
                .forEach(all::add);
        if (!all.hasAlias) {
            throw Failure.misuse(
                    "none of these sources declares a type '" + type + "'",
                    all.candidates.isEmpty()
                            ? "If the code says double, introduce a name with `outgrow ad alias`."
                            : Spelling.suggest(type, all.candidates));
        }
        return new Result(all.conclusions(), all.files);
    }
}
