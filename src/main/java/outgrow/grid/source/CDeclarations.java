package outgrow.grid.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import outgrow.grid.config.Kind;
import outgrow.grid.source.Symbol.Field;
import outgrow.grid.source.Symbol.Trait;

/** Reads C's declarations without knowing its typedefs: two names in a row start one. */
record CDeclarations(Source source, Specifiers specifiers) {
    private static final String STORAGE =
            "static|extern|register|auto|inline|typedef|const|volatile|_Thread_local|restrict|__restrict(__)?";
    private static final String TYPES =
            "void|char|short|int|long|float|double|signed|unsigned|_Bool|bool|_Complex|complex|struct|union|enum";
    private static final String ANNOTATIONS = "__attribute__|_Alignas|alignas|__typeof__|typeof|_Atomic";

    boolean startAt(int at) {
        Token first = source.token(at);
        if (first.matches(STORAGE + "|" + TYPES + "|" + ANNOTATIONS)) {
            return true;
        }
        int name = at + 1;
        while (source.token(name).is("*")) {
            name++;
        }
        boolean pointsToArray = source.token(name).is("(")
                && source.token(name + 1).is("*")
                && source.token(source.skip(name)).is("[");
        return first.isWord()
                && !Host.C.isKeyword(first.key())
                && !first.matches("ALLOC|DEALLOC|SWAP")
                && (source.token(name).isWord() || specifiers.isOne(name) || pointsToArray);
    }

    /** Returns the procedure that the last declarator declares, if it does. {@code role} is that of a parameter or member. */
    Optional<Procedure> declare(Span statement, Scope scope, Set<Trait> role) {
        List<Span> declarators = new ArrayList<>(statement.split(","));
        Span head = statement.slice(statement.from(), startOfDeclarator(declarators.getFirst()));
        declarators.set(0, statement.slice(head.to(), declarators.getFirst().to()));
        declareInside(head, scope);
        Optional<Procedure> last = Optional.empty();
        for (Span declarator : declarators) {
            Symbol symbol = symbolOf(statement, head, declarator, scope, role);
            if (!declarator.isEmpty() || role.contains(Trait.PARAMETER)) {
                scope.declare(symbol);
            }
            if (role.contains(Trait.PARAMETER)) {
                scope.procedure().orElseThrow().parameterNames().add(symbol.key());
            }
            last = symbol.procedure();
        }
        return last;
    }

    private int startOfDeclarator(Span first) {
        int at = first.from();
        boolean hasType = false;
        for (; at < first.to(); at = source.skip(at)) {
            Token token = source.token(at);
            Token next = source.token(at + 1);
            if (token.matches(ANNOTATIONS) && next.is("(")) {
                hasType |= token.matches(".*typeof.*|_Atomic");
                at++;
            } else if (token.matches("struct|union|enum")) {
                hasType = true;
                at += next.isWord() ? 1 : 0;
            } else if (token.matches(TYPES + "|\\{")) {
                hasType = true;
            } else if (token.isWord() && !hasType) {
                hasType = !specifiers.isOne(at) && !token.matches(STORAGE);
            } else if (!token.matches(STORAGE) && !precedesName(first.slice(at, first.to()))) {
                break;
            }
        }
        return at;
    }

    /** Such as a location, or a macro that stands for a qualifier. */
    private boolean precedesName(Span rest) {
        Token next = source.token(rest.from() + 1);
        return rest.first().type() == Token.Type.NUMBER
                || (rest.first().isWord()
                        && rest.size() > 1
                        && (next.is("*")
                                || specifiers.isOne(rest.from() + 1)
                                || (next.isWord() && !next.matches(ANNOTATIONS))));
    }

    private void declareInside(Span head, Scope scope) {
        int brace = head.find("{");
        if (brace == head.to() || source.partner(brace) == brace) {
            return;
        }
        Span inside = source.inside(brace);
        if (head.find("enum") < brace) {
            inside.split(",").stream()
                    .filter(each -> !each.isEmpty())
                    .forEach(each -> scope.declare(Symbol.plain(each, each.from(), scope)));
            return;
        }
        Scope members = scope.child();
        for (Span member : inside.split(";")) {
            Span code = member.slice(member.find(token -> !token.isDirective()), member.to());
            if (!code.isEmpty()) {
                declare(code, members, Set.of(Trait.MEMBER));
            }
        }
    }

    private Symbol symbolOf(Span statement, Span head, Span declarator, Scope scope, Set<Trait> role) {
        Span proper = declarator.slice(declarator.from(), declarator.find("="));
        int name = proper.positions()
                .filter(at -> source.token(at).isWord() && !source.token(at).matches(STORAGE))
                .findFirst()
                .orElse(head.to() - 1);
        boolean pointer = proper.slice(proper.from(), name).tokens().anyMatch(token -> token.is("*"));
        boolean array = source.token(name + 1).is("[");
        Set<Trait> traits = new HashSet<>(role);
        Map.of(
                        Trait.ARRAY, array || pointer,
                        Trait.POINTER, pointer || (array && role.contains(Trait.PARAMETER)),
                        Trait.RESTRICT, source.token(name - 1).matches("(__)?restrict(__)?"),
                        Trait.READ_ONLY, has(head, "const|typedef"),
                        Trait.EXTERNAL,
                                has(head, "extern")
                                        || (role.isEmpty()
                                                && scope.procedure().isEmpty()
                                                && !has(head, "static|typedef")))
                .forEach((trait, holds) -> {
                    if (holds) {
                        traits.add(trait);
                    }
                });
        List<Integer> words = outsideBrackets(head);
        String type = words.stream()
                .filter(at -> !specifiers.isOne(at) && !source.token(at).matches(STORAGE))
                .map(at -> source.token(at).text())
                .collect(Collectors.joining(" "));
        Optional<Field> field =
                words.stream().anyMatch(specifiers::isOne) ? Optional.of(fieldOf(head, proper)) : Optional.empty();
        return new Symbol(statement, name, scope, type, Set.copyOf(traits), field, procedureAt(name, scope));
    }

    private Field fieldOf(Span head, Span declarator) {
        List<Integer> words = outsideBrackets(head);
        List<Integer> others = words.stream()
                .filter(at -> source.token(at).isWord()
                        && !specifiers.isOne(at)
                        && !source.token(at).matches(STORAGE + "|" + ANNOTATIONS))
                .filter(at -> !source.token(at - 1).matches("struct|union|enum"))
                .toList();
        List<Integer> given = words.stream().filter(specifiers::isOne).toList();
        Kind kind = specifiers.kindOf(
                given,
                others.stream()
                        .skip(1)
                        .filter(at -> !source.token(at).matches(TYPES))
                        .toList());
        List<Span> components = new ArrayList<>();
        int at =
                declarator.from() + (!declarator.isEmpty() && declarator.first().isWord() ? 1 : 0);
        for (;
                at < declarator.to()
                        && source.token(at).is("[")
                        && !source.inside(at).isEmpty();
                at = source.skip(at)) {
            components.add(source.inside(at));
        }
        if (at < declarator.to()
                || has(head, "typedef")
                || source.token(declarator.to()).is("=")) {
            throw source.token(at)
                    .error(
                            "a field cannot be a pointer, a result or a typedef, or have an initial value",
                            "Declare it as in: double CELL 3D wind[3];");
        }
        return new Field(kind, components, declarator, given);
    }

    private Optional<Procedure> procedureAt(int name, Scope scope) {
        if (!source.token(name + 1).is("(") || source.partner(name + 1) == name + 1) {
            return Optional.empty();
        }
        Procedure procedure = new Procedure(source, name, scope);
        for (Span parameter : source.inside(name + 1).split(",")) {
            if (parameter.first().isWord() && !parameter.key().equals("void")) {
                declare(parameter, procedure.scope(), Set.of(Trait.PARAMETER));
            }
        }
        return Optional.of(procedure);
    }

    private List<Integer> outsideBrackets(Span span) {
        return IntStream.iterate(span.from(), at -> at < span.to(), source::skip)
                .boxed()
                .toList();
    }

    private static boolean has(Span head, String pattern) {
        return head.find(token -> token.matches(pattern)) < head.to();
    }
}
