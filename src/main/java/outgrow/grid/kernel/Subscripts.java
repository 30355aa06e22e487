package outgrow.grid.kernel;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;

/** Judges how a subscript that the user has computed depends on the point. */
record Subscripts(Program program, Rewriter rewriter, Span body, Domain domain) {
    private static final int MOST_DEFINITIONS = 4;

    /** {@code text} is translated already. */
    Coordinate of(String text) {
        Sum value = Sum.of(text);
        return new Coordinate(
                value,
                domain.dimensions().stream()
                        .filter(dimension -> value.symbol().equals(program.variable(dimension)))
                        .findFirst(),
                distinctIn(text, MOST_DEFINITIONS),
                Optional.empty());
    }

    /** Sums and products of coordinates count, also within macros and variables that are set once. */
    private Set<String> distinctIn(String text, int depth) {
        Source source = body.source();
        String arithmetic = Pattern.compile("(\\w+)\\s*\\(")
                .matcher(text)
                .replaceAll(call -> source.resolve(call.group(1), body.from())
                                .filter(symbol -> symbol.has(Symbol.Trait.MACRO))
                                .isPresent()
                        ? "("
                        : "?")
                .replace(source.host() == Host.C ? "->" : "%", ".");
        if (!arithmetic.matches("[\\w\\s+*().,-]*")) {
            return Set.of();
        }
        Set<String> names = Program.namesIn(text).collect(Collectors.toSet());
        Set<String> dimensions = domain.dimensions().stream()
                .filter(dimension -> names.contains(program.variable(dimension)))
                .collect(Collectors.toCollection(HashSet::new));
        List<String> terms = List.of(Sum.outsideBrackets(text).strip().split("\\s*[-+]\\s*", -1));
        for (String name : names) {
            List<Integer> assignments = Assignments.to(name, body);
            Set<String> inherited = definitionIn(assignments)
                    .filter(_ -> depth > 0)
                    .map(definition -> distinctIn(rewriter.text(definition), depth - 1))
                    .orElse(Set.of());
            dimensions.addAll(inherited);
            if (inherited.isEmpty() && !assignments.isEmpty() && terms.contains(name)) { // as in x + n, which overlaps
                dimensions.removeIf(dimension -> terms.contains(program.variable(dimension)));
            }
        }
        return dimensions;
    }

    /** Of a variable that is set once, and not from an array. */
    private Optional<Span> definitionIn(List<Integer> assignments) {
        Source source = body.source();
        return assignments.stream()
                .filter(at -> assignments.size() == 1
                        && source.token(at + 1).is("=")
                        && !source.token(at - 1).is("do"))
                .map(at -> body.slice(at + 2, body.slice(at + 2, body.to()).find(token -> token.matches("[;,]"))))
                .filter(value -> value.tokens().noneMatch(token -> token.is("["))
                        && value.positions()
                                .noneMatch(at -> source.token(at + 1).is("(")
                                        && source.resolve(source.token(at).text(), at)
                                                .filter(symbol -> symbol.has(Symbol.Trait.ARRAY)
                                                        || symbol.field().isPresent())
                                                .isPresent()))
                .findFirst();
    }
}
