package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;

/** {@code REDUCE(operator, n={ranges}, term)}, of which {@code inside} is the part in brackets. */
record Reduce(Program program, Rewriter rewriter, Span inside) {
    private static final int MOST_TERMS = 64;

    /** Fortran has a function of this name, but that has no braces. */
    static boolean startsAt(Source source, int at) {
        return source.token(at).is(source.host().key("REDUCE"))
                && source.token(at + 1).is("(")
                && source.token(at + 3).is(",")
                && source.token(at + 5).is("=")
                && source.token(at + 6).is("{");
    }

    String unrolled() {
        Host host = inside.source().host();
        String operator = inside.first().text().toLowerCase(Locale.ROOT);
        List<Span> parts = inside.split(",");
        if (!operator.matches("[+*]|min|max")
                || parts.size() != 3
                || parts.getLast().isEmpty()) {
            throw inside.first()
                    .error(
                            "REDUCE takes +, *, min or max, a range, and one term",
                            "Write, for example: REDUCE(+, n={0..2}, w[c][n])");
        }
        List<String> terms = new ArrayList<>();
        for (Domain.Range range : Domain.rangesIn(inside.source().inside(inside.from() + 4), rewriter::text)) {
            for (long n = valueOf(range.first()), last = valueOf(range.last());
                    n <= last && terms.size() <= MOST_TERMS;
                    n++) {
                terms.add(rewriter.textWith(parts.get(1).first(), n, parts.getLast()));
            }
        }
        if (terms.isEmpty() || terms.size() > MOST_TERMS) {
            throw parts.get(1)
                    .first()
                    .error("REDUCE takes 1 to " + MOST_TERMS + " terms", "Correct the range, or write a loop.");
        }
        if (operator.length() == 1) {
            return terms.stream()
                    .map(term -> Sum.outsideBrackets(term)
                                    .matches(operator.equals("+") ? "[\\w\\s()\\[\\]*/]*" : "[\\w\\s()\\[\\]]*")
                            ? term
                            : "(" + term + ")")
                    .collect(Collectors.joining(" " + operator + " ", "(", ")"));
        }
        String function = host == Host.FORTRAN ? operator : operator.equals("min") ? "GRID_LEAST" : "GRID_GREATEST";
        return terms.stream()
                .reduce((left, right) -> function + "(" + left + ", " + right + ")")
                .map(all -> "(" + all + ")")
                .orElseThrow();
    }

    private long valueOf(Sum bound) {
        return program.valueOf(bound, inside.source().host())
                .orElseThrow(() -> inside.first()
                        .error(
                                "the bound '" + bound + "' of REDUCE is not known yet",
                                "Use a number or a macro of the configuration, or write a loop."));
    }
}
