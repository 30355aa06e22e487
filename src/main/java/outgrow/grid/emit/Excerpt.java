package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import outgrow.diagnostics.Place;
import outgrow.grid.emit.Code.Line;
import outgrow.grid.kernel.Edit;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Token;

/** The user's text with edits, with its comments and the place of each line. */
final class Excerpt {
    private final Source source;
    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder current = new StringBuilder();
    private int line;
    private int currentLine;

    private Excerpt(Source source, int line) {
        this.source = source;
        this.line = line;
        currentLine = line;
    }

    /** All between the tokens before and after the span. The edits are in order. */
    static Code around(Span span, List<Edit> edits) {
        Source source = span.source();
        Token before = source.token(span.from() - 1);
        int at = span.from() == 0 ? 0 : before.end();
        Excerpt excerpt =
                new Excerpt(source, span.from() == 0 ? 1 : before.place().line() + newlinesIn(before.text()));
        for (Edit edit : edits) {
            int start = edit.span().first().start();
            excerpt.copy(at, start);
            at = edit.span().isEmpty()
                    ? start
                    : source.token(edit.span().to() - 1).end();
            excerpt.current.append(edit.text());
            at += edit.text().isEmpty() && source.text().startsWith(" ", at) ? 1 : 0;
            excerpt.line += newlinesIn(source.text().substring(start, at));
        }
        excerpt.copy(at, source.token(span.to()).start());
        if (!excerpt.current.toString().isBlank()) {
            excerpt.endLine();
        }
        boolean startsInLine = span.from() > 0
                && !excerpt.lines.isEmpty()
                && excerpt.lines.getFirst().text().isBlank();
        return new Code(excerpt.lines.subList(startsInLine ? 1 : 0, excerpt.lines.size()), Set.of());
    }

    /** Without the indentation of its first token's line. */
    static Code flushLeft(Span span, List<Edit> edits) {
        String indentation = indentationAt(span.first(), span.source());
        List<Line> lines = new ArrayList<>();
        for (Line each : around(span, edits).lines()) {
            String text = lines.isEmpty()
                    ? each.text().stripLeading()
                    : each.text().substring(each.text().startsWith(indentation) ? indentation.length() : 0);
            lines.add(new Line(text.stripTrailing(), each.place(), true));
        }
        return new Code(lines, Set.of());
    }

    static String indentationAt(Token token, Source source) {
        String before = source.text().substring(source.text().lastIndexOf('\n', token.start() - 1) + 1, token.start());
        return before.substring(0, before.length() - before.stripLeading().length());
    }

    private void copy(int from, int to) {
        for (int at = from; at < to; at++) {
            if (source.text().charAt(at) == '\n') {
                line++;
                endLine();
            } else {
                current.append(source.text().charAt(at));
            }
        }
    }

    private void endLine() {
        lines.add(new Line(current.toString(), new Place(source.path().toString(), currentLine, 0), true));
        current.setLength(0);
        currentLine = line;
    }

    private static int newlinesIn(String text) {
        return (int) text.chars().filter(character -> character == '\n').count();
    }
}
