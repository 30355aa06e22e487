package outgrow.grid.source;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows C's statements far enough to know each name's scope, and finds the loops and calls. */
final class CScanner {
    private static final Pattern INCLUDE = Pattern.compile("#\\s*include\\s*([<\"])([^>\"]+)");

    private final Tree tree;
    private final Source source;
    private final Scope file;
    private final CDeclarations declarations;

    private CScanner(Tree tree, Source source, Scope file) {
        this.tree = tree;
        this.source = source;
        this.file = file;
        declarations = new CDeclarations(source, new Specifiers(tree.grid(), source));
    }

    static void scan(Tree tree, Source source, Scope file) {
        new CScanner(tree, source, file).block(source.all(), file);
    }

    private void block(Span statements, Scope scope) {
        for (int at = statements.from(); at < statements.to(); ) {
            source.enter(at, scope);
            at = Math.max(at + 1, statement(statements.slice(at, statements.to()), scope, false));
        }
    }

    /** Reads the statement with which {@code rest} starts, and returns its end. */
    private int statement(Span rest, Scope scope, boolean alone) {
        int at = rest.from();
        Token first = rest.first();
        Token second = source.token(at + 1);
        if (rest.isEmpty()) {
            return at;
        } else if (first.isDirective()) {
            return directive(rest, scope, alone);
        } else if (first.is("{") && source.partner(at) > at) {
            block(source.inside(at), scope.child());
            source.enter(source.partner(at), scope);
            return source.skip(at);
        } else if (Foreaches.startAt(source, at)) {
            return foreach(rest, scope, alone);
        } else if (first.matches("else|do")) {
            return statement(rest.after(1), scope, true);
        } else if (first.is("case") || (first.isWord() && second.is(":"))) {
            return statement(rest.slice(rest.find(":") + 1, rest.to()), scope, alone);
        } else if (first.is("extern") && second.type() == Token.Type.STRING) {
            return at + (source.token(at + 2).is("{") ? 3 : 2);
        } else if (!declarations.startAt(at) && governs(at)) {
            return governed(rest, scope);
        }
        int end = rest.find(";");
        if (declarations.startAt(at)) {
            return declaration(rest, scope);
        } else if (first.isWord()
                && second.is("(")
                && source.skip(at + 1) == end
                && scope.procedure().isPresent()) {
            source.steps()
                    .add(new Step.Call(
                            rest.slice(at, end + 1),
                            alone,
                            at,
                            source.inside(at + 1).split(",")));
        }
        return end + 1;
    }

    /** A macro can stand for {@code for}. */
    private boolean governs(int at) {
        Token after = source.token(source.skip(at + 1));
        return source.token(at).isWord()
                && source.token(at + 1).is("(")
                && source.partner(at + 1) > at + 1
                && (source.token(at).matches("if|for|while|switch")
                        || (!Host.C.isKeyword(source.token(at).key()) && (after.is("{") || after.isWord())));
    }

    private int governed(Span rest, Scope scope) {
        Span head = source.inside(rest.from() + 1);
        Scope inner = scope.procedure().isPresent() ? scope.child() : scope;
        source.enter(head.from(), inner);
        if (head.find(";") < head.to() && declarations.startAt(head.from())) {
            declarations.declare(head.slice(head.from(), head.find(";")), inner, Set.of());
        }
        int end = statement(rest.slice(head.to() + 1, rest.to()), inner, true);
        source.enter(end, scope);
        return rest.first().is("if") && source.token(end).is("else")
                ? statement(rest.slice(end, rest.to()), scope, true)
                : end;
    }

    private int declaration(Span rest, Scope scope) {
        int end = rest.find(";");
        Span beforeValue = rest.slice(rest.from(), rest.slice(rest.from(), end).find("="));
        int brace = beforeValue.find(token -> token.is("{"));
        boolean defines = brace < beforeValue.to()
                && source.partner(brace) > brace
                && source.token(brace - 1).is(")");
        Optional<Procedure> procedure =
                declarations.declare(rest.slice(rest.from(), defines ? brace : end), scope, Set.of());
        if (!defines) {
            return end + 1;
        }
        procedure.ifPresent(defined -> {
            defined.define(source.inside(brace));
            block(source.inside(brace), defined.scope());
        });
        return source.skip(brace);
    }

    private int foreach(Span rest, Scope scope, boolean alone) {
        Span domain = Foreaches.domainOf(rest);
        int earlier = source.steps().size();
        int end = Math.min(statement(rest.slice(domain.to(), rest.to()), scope, true), rest.to());
        if (source.token(domain.to()).is("{") && source.partner(domain.to()) == domain.to()) {
            throw rest.first().error("this foreach is never closed", "Add a '}'.");
        }
        Span body = source.token(domain.to()).is("{") ? source.inside(domain.to()) : rest.slice(domain.to(), end);
        Foreaches.add(
                new Step.Foreach(rest.slice(rest.from(), end), alone, source.token(rest.from() + 1), domain, body),
                earlier);
        return end;
    }

    private int directive(Span rest, Scope scope, boolean alone) {
        Token directive = rest.first();
        Matcher include = INCLUDE.matcher(directive.text());
        if (include.lookingAt()) {
            Optional<Scope> header =
                    tree.header(source, include.group(2), include.group(1).equals("\""));
            scope.add(new Scope.Import(rest.from(), () -> header, Map.of(), false));
        } else if (Macros.isDefinition(directive)) {
            file.declare(Macros.symbolOf(source, rest.from(), file));
        } else if (directive.matches("(?s)#\\s*pragma\\s+(omp|acc)\\b.*")
                && scope.procedure().isPresent()) {
            int earlier = source.steps().size();
            int end = statement(rest.after(1), scope, true);
            if (directive.matches("(?s)#\\s*pragma\\s+\\w+\\s+(parallel|target\\s+teams|kernels)\\b.*")) {
                Foreaches.refuseSince(source, earlier, "a parallel region");
            }
            return end;
        }
        return alone ? statement(rest.after(1), scope, true) : rest.from() + 1;
    }
}
