package outgrow.ad.edit;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import outgrow.clang.Span;

/** Puts {@code text} in place of a span. Of insertions at one place, those with a lower {@code order} come first. */
public record Edit(Span span, String text, int order) {
    public static Edit replace(Span span, String text) {
        return new Edit(span, text, Integer.MAX_VALUE);
    }

    /** Before anything else that is inserted there. */
    public static Edit insert(Path file, int offset, String text) {
        return new Edit(new Span(file, offset, offset), text, Integer.MIN_VALUE);
    }

    /** Brackets nest: the inner ones close first, and the outer ones open first. */
    public static List<Edit> around(Span span, String opening, String closing) {
        return List.of(
                new Edit(span.part(span.start(), span.start()), opening, Integer.MAX_VALUE - 1 - span.length()),
                new Edit(span.part(span.end(), span.end()), closing, span.length()));
    }

    /** Two brackets around the same span clash, since either might be the inner one. */
    public boolean clashesWith(Edit other) {
        boolean overlaps = span.start() < other.span.end() && other.span.start() < span.end();
        return !equals(other)
                && span.file().equals(other.span.file())
                && (overlaps || (span.equals(other.span) && order == other.order && order != Integer.MIN_VALUE));
    }

    /** The edits are for this one text, and do not clash. */
    static String apply(String text, Collection<Edit> edits) {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Edit edit : edits.stream()
                .distinct()
                .sorted(Comparator.<Edit>comparingInt(each -> each.span.start()).thenComparingInt(Edit::order))
                .toList()) {
            result.append(text, done, edit.span.start()).append(edit.text);
            done = edit.span.end();
        }
        return result.append(text, done, text.length()).toString();
    }
}
