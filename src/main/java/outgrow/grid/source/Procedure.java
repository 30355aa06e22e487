package outgrow.grid.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A function or subroutine, or only its prototype or interface. Its scanner fills it in. */
public final class Procedure {
    private final Source source;
    private final int position;
    private final Scope scope;
    private final List<String> parameterNames = new ArrayList<>();
    private Optional<Span> body = Optional.empty();

    Procedure(Source source, int position, Scope outer) {
        this.source = source;
        this.position = position;
        scope = new Scope(source, Optional.of(outer), Optional.of(this));
    }

    private Procedure(Procedure other) {
        source = other.source;
        position = other.position;
        scope = other.scope;
        parameterNames.addAll(other.parameterNames);
    }

    Procedure withoutBody() {
        return new Procedure(this);
    }

    public Token name() {
        return source.token(position);
    }

    Scope scope() {
        return scope;
    }

    /** Keys. One without a name has a key that no program can write. */
    public List<String> parameterNames() {
        return parameterNames;
    }

    /** Empty for one that is not declared. */
    public Optional<Symbol> parameter(String key) {
        return scope.symbols().stream()
                .filter(symbol -> symbol.key().equals(key) && symbol.has(Symbol.Trait.PARAMETER))
                .findFirst();
    }

    public List<Symbol> parameters() {
        return scope.symbols().stream()
                .filter(symbol -> symbol.has(Symbol.Trait.PARAMETER))
                .toList();
    }

    public List<Symbol> locals() {
        return scope.symbols().stream()
                .filter(symbol -> !symbol.has(Symbol.Trait.PARAMETER))
                .toList();
    }

    /** The statements. In Fortran, those after the declarations. */
    public Optional<Span> body() {
        return body;
    }

    void define(Span statements) {
        body = Optional.of(statements);
    }

    /** Whether a place has all the headers and modules that this has, including those that were not read. */
    public boolean sharesLibrariesWith(Scope place) {
        return !scope.hasImports() && scope.parent().filter(place::liesIn).isPresent();
    }

    public List<Step> steps() {
        return source.steps().stream()
                .filter(step ->
                        body.filter(span -> span.holds(step.span().from())).isPresent())
                .toList();
    }
}
