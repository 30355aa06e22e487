package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import outgrow.grid.source.Host;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Token;

/** Matches a call's arguments with the callee's parameters. */
public record Calls(Program program, Source source) {
    /** {@code value} is without Fortran's keyword. */
    record Pair(Span value, String parameterName, Optional<Symbol> parameter) {}

    List<Pair> pairs(Optional<Procedure> callee, List<Span> arguments) {
        List<String> names = callee.map(Procedure::parameterNames).orElse(List.of());
        List<Pair> pairs = new ArrayList<>();
        for (Span argument : arguments) {
            boolean keyword = source.host() == Host.FORTRAN
                    && source.token(argument.from() + 1).is("=");
            String name = keyword ? argument.first().key() : pairs.size() < names.size() ? names.get(pairs.size()) : "";
            pairs.add(new Pair(argument.after(keyword ? 2 : 0), name, callee.flatMap(known -> known.parameter(name))));
        }
        return pairs;
    }

    /** The field, if the span is its bare name. */
    public Optional<Symbol> fieldIn(Span value) {
        return Optional.of(value.to() - 1)
                .filter(last -> !value.isEmpty()
                        && source.token(last).isWord()
                        && (last == value.from() || source.isMember(last)))
                .flatMap(last -> program.tree().resolve(source, last))
                .filter(symbol -> symbol.field().isPresent());
    }

    /** Returns whether the argument is a field, which its parameter then is too. */
    boolean passesField(Pair pair) {
        Optional<Symbol> wanted =
                pair.parameter.filter(parameter -> parameter.field().isPresent());
        if (wanted.isEmpty()) {
            return false;
        }
        Token place = pair.value.first();
        Symbol given = fieldIn(pair.value)
                .orElseThrow(() -> place.error(
                        "'" + pair.value.text() + "' is not a field, as the parameter at "
                                + wanted.get().name().place() + " is",
                        "Pass a field, or copy the array to one in a foreach."));
        requireAlike(given, wanted.get(), place);
        if (!program.storage(source.host()).structureOf(given).isEmpty()) {
            throw place.error(
                    "'" + given.name().text() + "' is part of an array of structures, and cannot be passed",
                    "Take it out of layout.together.");
        }
        return true;
    }

    public static void requireAlike(Symbol one, Symbol other, Token place) {
        if (!descriptionOf(one).equals(descriptionOf(other))) {
            throw place.error(
                    "'" + one.name().text() + "' is " + descriptionOf(one) + ", but '"
                            + other.name().text() + "' at " + other.name().place() + " is " + descriptionOf(other),
                    "Give both the same location, shape and components.");
        }
    }

    private static String descriptionOf(Symbol symbol) {
        return symbol.field().orElseThrow().description();
    }
}
