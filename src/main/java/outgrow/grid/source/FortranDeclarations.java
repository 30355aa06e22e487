package outgrow.grid.source;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.grid.source.Symbol.Field;
import outgrow.grid.source.Symbol.Trait;

/** Reads Fortran's type declarations. */
record FortranDeclarations(Source source, Specifiers specifiers) {
    static final String TYPES = "real|integer|logical|complex|character|double|doubleprecision|type|class";

    private static final String FOR_FIELDS =
            "intent|public|private|protected|save|target|optional|allocatable|contiguous";

    void declare(Span statement, Scope scope, boolean member) {
        int colons = statement.find("::");
        int afterType = statement.from() + (statement.first().is("double") ? 2 : 1);
        if (source.token(afterType).matches("[(*]")) {
            afterType = source.skip(afterType + (source.token(afterType).is("*") ? 1 : 0));
        }
        String type = statement.slice(statement.from(), afterType).key();
        List<Span> attributes =
                colons < statement.to() ? statement.slice(afterType + 1, colons).split(",") : List.of();
        source.listedNames().add(statement.from());
        attributes.forEach(attribute -> attribute
                .positions()
                .limit(attribute.first().is("intent") ? attribute.size() : 1)
                .forEach(source.listedNames()::add));
        for (Span entity : statement
                .slice(colons < statement.to() ? colons + 1 : afterType, statement.to())
                .split(",")) {
            Set<Trait> traits = traitsOf(entity, attributes);
            if (member) {
                traits.add(Trait.MEMBER);
            } else if (scope.procedure()
                    .filter(owner -> owner.scope().equals(scope)
                            && owner.parameterNames().contains(entity.first().key()))
                    .isPresent()) {
                traits.add(Trait.PARAMETER);
            }
            scope.declare(new Symbol(
                    statement,
                    entity.from(),
                    scope,
                    type,
                    Set.copyOf(traits),
                    fieldOf(entity, attributes),
                    Optional.empty()));
            source.listedNames().add(entity.from());
            for (Span attribute : attributes) {
                if (attribute.first().matches("public|private")) {
                    scope.export(entity.first().key(), attribute.first().is("public"));
                }
            }
        }
    }

    /** A statement such as {@code dimension} or {@code common}. */
    void addAttributes(Span statement, Scope scope) {
        Token word = statement.first();
        for (int at = statement.from() + 1;
                at < statement.to();
                at = word.is("equivalence") ? at + 1 : source.skip(at)) {
            if (source.token(at).isWord()
                    && !(source.token(at - 1).is("/") && source.token(at + 1).is("/"))) {
                Set<Trait> traits = traitsOf(statement.slice(at, at + 1), List.of(statement));
                traits.removeIf(trait -> trait == Trait.ARRAY && word.is("equivalence"));
                traits.addAll(
                        word.is("common")
                                ? Set.of(Trait.COMMON)
                                : word.is("equivalence") ? Set.of(Trait.COMMON, Trait.POINTER) : Set.of());
                scope.declare(Symbol.plain(statement, at, scope, traits.toArray(Trait[]::new)));
            }
        }
    }

    private Set<Trait> traitsOf(Span entity, List<Span> attributes) {
        Set<Trait> traits = new HashSet<>();
        if (source.token(entity.from() + 1).is("(")) {
            traits.add(Trait.ARRAY);
        }
        for (Span attribute : attributes) {
            if (attribute.first().is("dimension")) {
                traits.add(Trait.ARRAY);
            } else if (attribute.first().is("pointer")) {
                traits.add(Trait.POINTER);
            } else if (attribute.key().matches("intent \\( in \\)|value|parameter")) {
                traits.add(Trait.READ_ONLY);
            } else if (attribute.key().equals("intent ( out )")) {
                traits.add(Trait.WRITTEN);
            }
        }
        return traits;
    }

    private Optional<Field> fieldOf(Span entity, List<Span> attributes) {
        List<Integer> given =
                attributes.stream().map(Span::from).filter(specifiers::isOne).toList();
        if (given.isEmpty()) {
            return Optional.empty();
        }
        List<Integer> others = attributes.stream()
                .map(Span::from)
                .filter(at -> !given.contains(at) && !source.token(at).matches(FOR_FIELDS))
                .toList();
        boolean hasComponents = source.token(entity.from() + 1).is("(");
        if (others.stream().anyMatch(at -> source.token(at).matches("dimension|pointer|parameter|value"))
                || entity.to() > (hasComponents ? source.skip(entity.from() + 1) : entity.from() + 1)) {
            throw entity.first()
                    .error(
                            "a field cannot be a pointer, or have a dimension attribute or an initial value",
                            "Declare it as in: real, CELL, 3D :: wind(3)");
        }
        List<Span> components = hasComponents ? source.inside(entity.from() + 1).split(",") : List.of();
        return Optional.of(new Field(specifiers.kindOf(given, others), components, entity, given));
    }
}
