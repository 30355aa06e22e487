package outgrow.ad.edit;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The comments that silence a check, in clang-tidy's form: NOLINT, NOLINTNEXTLINE, and NOLINTBEGIN to NOLINTEND. */
public final class Suppressions {
    private record Mark(String kind, int line, List<String> checks) {
        boolean covers(String check) {
            return checks.stream()
                    .anyMatch(glob -> glob.endsWith("*")
                            ? check.startsWith(glob.substring(0, glob.length() - 1))
                            : check.equals(glob));
        }
    }

    private static final Pattern MARK =
            Pattern.compile("(?://|/\\*)[^\\r\\n\"]*?\\bNOLINT(NEXTLINE|BEGIN|END|)\\b(?:\\(([^)\\r\\n]*)\\))?");

    private final SourceFile file;
    private final List<Mark> marks;

    public Suppressions(SourceFile file) {
        this.file = file;
        this.marks = MARK.matcher(file.text())
                .results()
                .map(mark -> new Mark(
                        mark.group(1),
                        file.lineAt(mark.start()),
                        List.of(Objects.requireNonNullElse(mark.group(2), "*")
                                .strip()
                                .split("\\s*,\\s*", -1))))
                .toList();
    }

    public boolean silence(String check, int offset) {
        int line = marks.isEmpty() ? 0 : file.lineAt(offset);
        List<Mark> before = marks.stream()
                .filter(mark -> mark.line() <= line && mark.covers(check))
                .toList();
        return before.stream()
                        .anyMatch(mark -> mark.line() == line
                                ? mark.kind().isEmpty()
                                : mark.line() == line - 1 && mark.kind().equals("NEXTLINE"))
                || before.stream()
                                .mapToInt(mark -> mark.kind().equals("BEGIN")
                                        ? 1
                                        : mark.kind().equals("END") ? -1 : 0)
                                .sum()
                        > 0;
    }
}
