package outgrow.grid.source;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tokens of a file from {@code from} up to {@code to}. Positions are the file's. */
public record Span(Source source, int from, int to) {
    public int size() {
        return to - from;
    }

    public boolean isEmpty() {
        return to <= from;
    }

    public Token first() {
        return source.token(from);
    }

    public Span slice(int newFrom, int newTo) {
        return new Span(source, newFrom, newTo);
    }

    public Span after(int count) {
        return slice(from + count, to);
    }

    public boolean holds(int position) {
        return from <= position && position < to;
    }

    public IntStream positions() {
        return IntStream.range(from, to);
    }

    public Stream<Token> tokens() {
        return positions().mapToObj(source::token);
    }

    /** The first position outside brackets with such a token, or else {@code to}. */
    public int find(Predicate<Token> wanted) {
        int at = from;
        while (at < to && !wanted.test(source.token(at))) {
            at = source.skip(at);
        }
        return Math.min(at, to);
    }

    public int find(String key) {
        return find(token -> token.is(key));
    }

    /** At the separators outside brackets. */
    public List<Span> split(String separator) {
        List<Span> parts = new ArrayList<>();
        for (int at = from; at <= to && !isEmpty(); ) {
            int end = slice(at, to).find(separator);
            parts.add(slice(at, end));
            at = end + 1;
        }
        return parts;
    }

    /** On one line, without comments. */
    public String text() {
        return positions()
                .mapToObj(at -> (at > from && source.hasGapBefore(at) ? " " : "")
                        + source.token(at).text())
                .collect(Collectors.joining());
    }

    /** Equal for spans that differ only in blanks, comments and Fortran's case. */
    public String key() {
        return tokens().map(Token::key).collect(Collectors.joining(" "));
    }
}
