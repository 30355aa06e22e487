package outgrow.grid.source;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.config.Kind;

/** One declaration of a name. {@code statement} is all of that declaration, and {@code type} its type without storage class. */
public record Symbol(
        Span statement,
        int position,
        Scope scope,
        String type,
        Set<Trait> traits,
        Optional<Field> field,
        Optional<Procedure> procedure) {
    public enum Trait {
        ARRAY,
        /** It may point at what another name means too. */
        POINTER,
        RESTRICT,
        PARAMETER,
        /** Fortran's {@code intent(in)} and {@code value}, and C's {@code const}. */
        READ_ONLY,
        /** Fortran's {@code intent(out)}. */
        WRITTEN,
        /** In a common block, or an equivalence. */
        COMMON,
        /** Every file that declares this name means the same thing. */
        EXTERNAL,
        MEMBER,
        MACRO
    }

    /** {@code components} are the texts in its brackets, and {@code specifiers} the positions of location and shape. */
    public record Field(Kind kind, List<Span> components, Span declarator, List<Integer> specifiers) {
        public String description() {
            return kind
                    + components.stream().map(count -> "[" + count.key() + "]").collect(Collectors.joining());
        }
    }

    static Symbol plain(Span statement, int position, Scope scope, Trait... traits) {
        return new Symbol(statement, position, scope, "", Set.of(traits), Optional.empty(), Optional.empty());
    }

    public Token name() {
        return statement.source().token(position);
    }

    public String key() {
        return has(Trait.MACRO) ? statement.source().host().key(Macros.nameIn(name())) : name().key();
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean isIn(Span span) {
        return statement.source().equals(span.source()) && span.holds(position);
    }

    public boolean isGlobal() {
        return scope.procedure().isEmpty() && !has(Trait.MEMBER);
    }

    Symbol withTraitsOf(Symbol other) {
        Set<Trait> both = Stream.concat(traits.stream(), other.traits.stream()).collect(Collectors.toSet());
        return new Symbol(statement, position, scope, type.isEmpty() ? other.type : type, both, field, procedure);
    }

    public boolean hidesAnother() {
        return !isGlobal()
                && scope.parent().flatMap(outer -> outer.find(key(), position)).isPresent();
    }

    public boolean isSameAs(Symbol other) {
        return equals(other) || (has(Trait.EXTERNAL) && other.has(Trait.EXTERNAL) && key().equals(other.key()));
    }
}
