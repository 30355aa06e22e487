package outgrow.grid.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows free-form Fortran's statements far enough to know each name's scope, and finds the loops and calls. */
final class FortranScanner {
    private static final String NESTED =
            "module|submodule|program|subroutine|function|procedure|block|associate|type|interface|foreach";
    private static final String PREFIXES =
            "pure|impure|elemental|recursive|module|precision|" + FortranDeclarations.TYPES;
    private static final String SPECIFICATIONS =
            "use|import|implicit|private|public|save|external|intrinsic|" + FortranDeclarations.TYPES;

    /** Something that an {@code end} closes. */
    private static final class Construct {
        final String word;
        final Span opening;
        final Scope scope;
        final int earlierSteps;
        int firstStatement;

        Construct(String word, Span opening, Scope scope) {
            this.word = word;
            this.opening = opening;
            this.scope = scope;
            earlierSteps = opening.source().steps().size();
            firstStatement = opening.to();
        }
    }

    private final Tree tree;
    private final Source source;
    private final FortranDeclarations declarations;
    private final Deque<Construct> open = new ArrayDeque<>();
    private int stepsBeforeRegion;

    private FortranScanner(Tree tree, Source source) {
        this.tree = tree;
        this.source = source;
        declarations = new FortranDeclarations(source, new Specifiers(tree.grid(), source));
    }

    static void scan(Tree tree, Source source, Scope file) {
        FortranScanner scanner = new FortranScanner(tree, source);
        scanner.open.push(new Construct("file", source.all().slice(0, 0), file));
        for (int from = 0, to = 0; from < source.all().to(); from = ++to) {
            while (!source.token(to).is(";")) {
                to++;
            }
            source.enter(from, scanner.scope());
            if (to > from) {
                scanner.statement(source.all().slice(from, to));
            }
        }
        scanner.refuseOpenForeach();
    }

    private Scope scope() {
        return open.element().scope;
    }

    private void statement(Span whole) {
        Span statement = whole.after(whole.first().type() == Token.Type.NUMBER ? 1 : 0);
        statement = statement.after(source.token(statement.from() + 1).is(":") ? 2 : 0);
        Token first = statement.first();
        Token second = source.token(statement.from() + 1);
        int procedureWord = statement.find(token -> !token.matches(PREFIXES + "|[(*]|\\d+"));
        if (first.isDirective()) {
            directive(statement);
        } else if (Foreaches.startAt(source, statement.from())) {
            open.push(new Construct("foreach", statement, scope()));
        } else if (isAssignment(statement)) {
            return;
        } else if (source.token(procedureWord).matches("subroutine|function")
                && source.token(procedureWord + 1).isWord()) {
            openProcedure(statement, procedureWord + 1);
        } else if (first.matches("end(" + NESTED + ")")
                || (first.is("end") && (statement.size() == 1 || second.matches(NESTED)))) {
            close(
                    statement,
                    first.is("end")
                            ? (statement.size() == 1 ? "" : second.key())
                            : first.key().substring("end".length()));
        } else if (first.is("call") && second.isWord()) {
            call(statement, whole);
        } else if (first.is("contains") && open.element().word.equals("procedure")) {
            open.element().firstStatement = open.element().opening.to();
        } else if (first.matches("dimension|allocatable|pointer|target|common|equivalence")) {
            declarations.addAttributes(statement, scope());
        } else if (!opens(statement) && first.matches(SPECIFICATIONS)) {
            specification(statement);
        }
    }

    private boolean isAssignment(Span statement) {
        int at = statement.from() + 1;
        while (source.token(at).matches("[(%]") || source.isMember(at)) {
            at = source.skip(at);
        }
        return source.token(at).matches("=>?");
    }

    private boolean opens(Span statement) {
        Token first = statement.first();
        Token second = source.token(statement.from() + 1);
        boolean inInterface = open.element().word.equals("interface");
        if (first.matches("interface|abstract")) {
            open.push(new Construct("interface", statement, scope()));
        } else if (first.is("program")) {
            open.push(new Construct(
                    "procedure", statement, new Procedure(source, statement.from() + 1, scope()).scope()));
        } else if (first.matches("block|associate|submodule")
                || (first.is("module") && !inInterface)
                || (first.is("type") && !second.matches("\\(|is"))) {
            Scope inner = scope().child();
            open.push(new Construct(first.key(), statement, inner));
            if (first.is("module") && statement.size() == 2) {
                tree.addModule(second.key(), inner);
            } else if (first.is("submodule")) {
                inner.add(new Scope.Import(
                        0, () -> tree.module(source, source.token(statement.from() + 2)), Map.of(), false));
            } else if (first.is("associate") && second.is("(")) {
                source.inside(statement.from() + 1)
                        .split(",")
                        .forEach(name -> inner.declare(
                                Symbol.plain(name, name.from(), inner, Symbol.Trait.ARRAY, Symbol.Trait.POINTER)));
            }
        } else {
            return false;
        }
        return true;
    }

    private void openProcedure(Span statement, int name) {
        Procedure procedure = new Procedure(source, name, scope());
        if (source.token(name + 1).is("(")) {
            source.inside(name + 1)
                    .split(",")
                    .forEach(parameter ->
                            procedure.parameterNames().add(parameter.first().key()));
        }
        Set<Symbol.Trait> traits =
                open.element().word.matches("file|interface") ? Set.of(Symbol.Trait.EXTERNAL) : Set.of();
        scope().declare(new Symbol(statement, name, scope(), "", traits, Optional.empty(), Optional.of(procedure)));
        statement.positions().forEach(source.listedNames()::add);
        open.push(new Construct("procedure", statement, procedure.scope()));
    }

    private void close(Span statement, String word) {
        if (word.equals("foreach") && !open.element().word.equals("foreach")) {
            throw statement
                    .first()
                    .error("this ends no foreach", "End what was opened inside the loop first, or remove this line.");
        }
        if (!word.equals("foreach") && open.element().word.equals("foreach")) {
            refuseOpenForeach();
        }
        if (open.size() == 1) {
            return; // a main program need not say that it starts
        }
        Construct closed = open.pop();
        if (closed.word.equals("foreach")) {
            Span domain = Foreaches.domainOf(closed.opening);
            if (domain.to() != closed.opening.to()) {
                throw source.token(domain.to())
                        .error(
                                "unexpected '" + source.token(domain.to()).text() + "' after the grid",
                                "Change a grid as in: grid | k{2..n} / x");
            }
            Foreaches.add(
                    new Step.Foreach(
                            statement.slice(closed.opening.from(), statement.to()),
                            false,
                            source.token(closed.opening.from() + 1),
                            domain,
                            statement.slice(domain.to() + 1, statement.from())),
                    closed.earlierSteps);
        } else if (closed.word.equals("procedure") && !open.element().word.equals("interface")) {
            closed.scope.procedure().orElseThrow().define(statement.slice(closed.firstStatement, statement.from()));
        }
    }

    private void refuseOpenForeach() {
        open.stream().filter(each -> each.word.equals("foreach")).findFirst().ifPresent(loop -> {
            throw loop.opening.first().error("this foreach has no end", "Add a line: end foreach");
        });
    }

    private void call(Span statement, Span whole) {
        int name = statement.from() + 1;
        boolean hasArguments = source.token(name + 1).is("(") && source.partner(name + 1) == statement.to() - 1;
        if (statement.equals(whole) && (hasArguments || statement.size() == 2)) {
            source.steps()
                    .add(new Step.Call(
                            statement,
                            false,
                            name,
                            hasArguments ? source.inside(name + 1).split(",") : List.of()));
        }
    }

    private void specification(Span statement) {
        Construct around = open.element();
        if (statement.slice(around.firstStatement, statement.from()).tokens().allMatch(token -> token.is(";"))) {
            around.firstStatement = statement.to();
        }
        if (statement.first().matches(FortranDeclarations.TYPES)) {
            if (!source.token(statement.from() + 1).matches("is|default")) {
                declarations.declare(statement, scope(), around.word.equals("type"));
            }
            return;
        }
        statement.positions().forEach(source.listedNames()::add);
        Span names = statement.slice(
                statement.find("::") < statement.to() ? statement.find("::") + 1 : statement.from() + 1,
                statement.to());
        if (statement.first().is("use")) {
            use(names);
        } else if (statement.first().matches("public|private") && names.isEmpty()) {
            scope().exportByDefault(statement.first().is("public"));
        } else if (statement.first().matches("public|private")) {
            names.tokens()
                    .forEach(
                            name -> scope().export(name.key(), statement.first().is("public")));
        }
    }

    private void use(Span names) {
        boolean only = source.token(names.from() + 2).is("only");
        Map<String, String> renamed = new HashMap<>();
        for (Span name : names.after(only ? 4 : 2).split(",")) {
            renamed.put(name.first().key(), source.token(name.to() - 1).key());
        }
        scope().add(new Scope.Import(0, () -> tree.module(source, names.first()), renamed, only));
    }

    private void directive(Span statement) {
        if (Macros.isDefinition(statement.first())) {
            Scope file = open.getLast().scope;
            file.declare(Macros.symbolOf(source, statement.from(), file));
        } else if (statement.first().matches("(?s)!\\$omp\\s+parallel\\b.*")) {
            stepsBeforeRegion = source.steps().size();
        } else if (statement.first().matches("(?s)!\\$omp\\s+end\\s*parallel\\b.*")) {
            Foreaches.refuseSince(
                    source, Math.min(stepsBeforeRegion, source.steps().size()), "a parallel region");
        }
    }
}
