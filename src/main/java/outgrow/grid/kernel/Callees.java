package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.grid.source.Host;
import outgrow.grid.source.Macros;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Trait;
import outgrow.grid.source.Token;

/** Follows a loop's calls and macros, to find the variables that they read. */
final class Callees {
    private final Program program;
    private final Host host;
    private final Mentions mentions;
    private final List<Access> accesses = new ArrayList<>();
    private final Set<Object> visited = new HashSet<>();
    private final Map<String, Token> inProcedures = new LinkedHashMap<>();
    private Optional<String> secret = Optional.empty();

    Callees(Program program, Step.Foreach loop, Mentions mentions) {
        this.program = program;
        this.mentions = mentions;
        Source source = loop.span().source();
        host = source.host();
        for (Kernel.Name name : Stream.concat(mentions.names.stream(), mentions.implied.stream())
                .toList()) {
            source.resolve(name.text(), name.position())
                    .filter(symbol -> symbol.has(Trait.MACRO))
                    .ifPresent(
                            macro -> followMacro(macro, new Span(source, name.position(), name.position() + 1), true));
        }
        mentions.calls.forEach(at -> followCall(source, at, new Span(source, at, at + 1)));
        for (Access access : mentions.accesses) {
            if (access.symbol().filter(symbol -> symbol.isIn(loop.body())).isPresent()
                    && access.has(Trait.POINTER)
                    && !access.has(Trait.READ_ONLY)) {
                keepSecret("has the pointer '" + access.name() + "'");
            }
        }
        if (host == Host.FORTRAN && loop.body().tokens().anyMatch(token -> token.matches("print|stop"))) {
            keepSecret("prints or stops");
        }
    }

    List<Access> accesses() {
        return accesses;
    }

    /** A procedure would see the variable, and not the point's copy of it. */
    void refuseUseOf(Set<String> copied) {
        inProcedures.forEach((name, call) -> {
            if (copied.contains(name)) {
                throw call.error(
                        "this call uses '" + name + "', which each point has for itself", "Pass it as an argument.");
            }
        });
    }

    Optional<String> secret() {
        return secret;
    }

    private void followCall(Source source, int at, Span origin) {
        String name = source.token(at).key();
        Optional<Procedure> callee =
                program.tree().callee(source, at).filter(known -> known.body().isPresent());
        if (callee.isEmpty()) {
            if (!host.isMathematics(name)
                    && source.resolve(name, at)
                            .filter(symbol -> symbol.has(Trait.MACRO))
                            .isEmpty()) {
                keepSecret("calls '" + name + "', whose source is not at hand");
            }
            return;
        }
        if (!visited.add(callee.get())) {
            return;
        }
        if (callee.get().steps().stream().anyMatch(Step.Foreach.class::isInstance)) {
            throw origin.first()
                    .error("'" + name + "' has a foreach, and is called from one", "Make one of them a plain loop.");
        }
        Span body = callee.get().body().orElseThrow();
        Source home = body.source();
        for (int word :
                body.positions().filter(each -> home.token(each).isWord()).toArray()) {
            Optional<Symbol> symbol = program.tree().resolve(home, word);
            boolean isVariable =
                    symbol.filter(known -> known.procedure().isEmpty()).isPresent();
            if (isVariable) {
                symbol.filter(known -> known.has(Trait.COMMON)
                                || !known.scope().procedure().equals(callee))
                        .ifPresent(outer -> note(visibleOnDevice(outer, origin), origin, false));
            } else if (!home.isMember(word)
                    && !host.isKeyword(home.token(word).key())
                    && (home.token(word + 1).is("(") || home.token(word - 1).is("call"))) {
                followCall(home, word, origin);
            }
        }
    }

    private void followMacro(Symbol macro, Span origin, boolean inBody) {
        if (!visited.add(macro)) {
            return;
        }
        List<Token> replacement = Macros.replacementOf(macro);
        for (int i = 0; i < replacement.size(); i++) {
            Token token = replacement.get(i);
            boolean isCalled =
                    i + 1 < replacement.size() && replacement.get(i + 1).is("(");
            Optional<Symbol> symbol = Optional.of(token)
                    .filter(Token::isWord)
                    .flatMap(word -> origin.source().resolve(word.text(), origin.from()));
            if (inBody && token.matches(Assignments.C_OPERATOR)) {
                throw origin.first()
                        .error(
                                "the macro '" + macro.key() + "' assigns, and it cannot be told to what",
                                "Write the assignment out.");
            } else if (token.matches(Assignments.C_OPERATOR)
                    || (token.isWord()
                            && isCalled
                            && !host.isMathematics(token.key())
                            && symbol.filter(known -> known.has(Trait.MACRO)).isEmpty())) {
                keepSecret("uses the macro '" + macro.key() + "', which assigns or calls");
            }
            if (token.isWord() && inBody) {
                mentions.implied.add(new Kernel.Name(token.text(), origin.from()));
            }
            symbol.ifPresent(known -> note(known, origin, inBody));
        }
    }

    private void note(Symbol symbol, Span origin, boolean inBody) {
        if (symbol.has(Trait.MACRO)) {
            followMacro(symbol, origin, inBody);
            return;
        }
        if (!inBody
                && (symbol.has(Trait.COMMON)
                        || origin.source().resolve(symbol.key(), origin.from()).equals(Optional.of(symbol)))) {
            inProcedures.put(symbol.key(), origin.first());
        }
        accesses.add(new Access(symbol.name().text(), Optional.of(symbol), List.of(), Access.Mode.READ, origin));
        if (symbol.field().isPresent()) {
            keepSecret("touches '" + symbol.name().text() + "' through a call");
        }
    }

    /** Only what a loop names itself is copied there. */
    private Symbol visibleOnDevice(Symbol global, Span origin) {
        if (program.configuration().target().isDevice()
                && !global.type().isEmpty()
                && (global.field().isPresent() || !global.has(Trait.READ_ONLY))) {
            throw origin.first()
                    .error(
                            "this call uses '" + global.name().text() + "', which a procedure cannot see on the device",
                            "Pass its value as an argument, or make it a constant.");
        }
        return global;
    }

    private void keepSecret(String reason) {
        secret = secret.or(() -> Optional.of(reason));
    }
}
