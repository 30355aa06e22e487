package outgrow.grid.kernel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import outgrow.grid.kernel.Rewriter.Argument;
import outgrow.grid.source.Host;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Trait;
import outgrow.grid.source.Token;

/** Finds the loops that a step stands for. */
public final class Inliner {
    /** {@code kernels} is empty for a call that cannot be inlined. {@code obstacle} says why, if the callee has loops. */
    public record Expansion(Step step, List<Kernel> kernels, Optional<String> obstacle) {}

    private static final class Obstacle extends Exception {
        private static final long serialVersionUID = 1;

        Obstacle(String reason) {
            super(reason, null, false, false);
        }
    }

    private final Program program;
    private final Source site;
    private final int position;
    private final Deque<Procedure> stack = new ArrayDeque<>();

    private Inliner(Program program, Span site) {
        this.program = program;
        this.site = site.source();
        position = site.from();
    }

    public static Expansion expand(Program program, Step step) {
        return switch (step) {
            case Step.Foreach loop -> new Expansion(step, List.of(Kernel.of(program, loop)), Optional.empty());
            case Step.Call call -> new Inliner(program, call.span()).expand(call);
        };
    }

    private Expansion expand(Step.Call call) {
        if (!leadsToLoops(call, new HashSet<>())) {
            return new Expansion(call, List.of(), Optional.empty());
        }
        var _ = new Rewriter(program, site, Map.of()).edits(call.span()); // checks the arguments
        try {
            return new Expansion(call, kernelsOf(call, Map.of()), Optional.empty());
        } catch (Obstacle obstacle) {
            return new Expansion(call, List.of(), Optional.of(String.valueOf(obstacle.getMessage())));
        }
    }

    private Optional<Procedure> calleeOf(Step.Call call) {
        return program.tree()
                .callee(call.span().source(), call.name())
                .filter(callee -> callee.body().isPresent());
    }

    private boolean leadsToLoops(Step step, Set<Procedure> visited) {
        return !(step instanceof Step.Call call)
                || calleeOf(call).filter(visited::add).stream()
                        .flatMap(callee -> callee.steps().stream())
                        .anyMatch(inner -> leadsToLoops(inner, visited));
    }

    private List<Kernel> kernelsOf(Step.Call call, Map<Symbol, Argument> outer) throws Obstacle {
        String name = call.span().source().token(call.name()).text();
        Procedure callee = calleeOf(call).orElseThrow(() -> new Obstacle("the source of " + name + " is not at hand"));
        Span body = callee.body().orElseThrow();
        if (site.host() == Host.FORTRAN && !program.tree().named().contains(body.source())) {
            throw new Obstacle(body.source().path() + " is not part of this command; --grid-with adds it");
        }
        List<Step> steps = callee.steps();
        Optional<Token> other = body.positions()
                .filter(at -> !body.source().token(at).is(";")
                        && steps.stream().noneMatch(step -> step.span().holds(at)))
                .mapToObj(body.source()::token)
                .findFirst();
        if (other.isPresent() || stack.contains(callee)) {
            throw new Obstacle(other.map(token -> name + " has other code than loops and calls, at " + token.place())
                    .orElse(name + " is recursive"));
        }
        stack.push(callee);
        Map<Symbol, Argument> arguments = argumentsOf(call, callee, outer);
        List<Span> locals = site.host() == Host.C ? List.of() : localsOf(callee, steps);
        List<Kernel> kernels = new ArrayList<>();
        for (Step step : steps) {
            kernels.addAll(
                    switch (step) {
                        case Step.Foreach loop -> List.of(checked(Kernel.of(program, loop, arguments, locals), callee));
                        case Step.Call inner -> kernelsOf(inner, arguments);
                    });
        }
        stack.pop();
        // An argument that is passed by value must not change with what a loop sums up.
        if (kernels.stream()
                .flatMap(kernel -> kernel.scalars().reductions().keySet().stream())
                .flatMap(Program::namesIn)
                .anyMatch(namesAmong(arguments)::contains)) {
            throw new Obstacle("a loop of " + name + " sums up a variable that is also its argument");
        }
        return kernels;
    }

    private Set<String> namesAmong(Map<Symbol, Argument> arguments) {
        return arguments.values().stream()
                .flatMap(argument -> Program.namesIn(argument.text()))
                .map(site.host()::key)
                .collect(Collectors.toSet());
    }

    private List<Span> localsOf(Procedure callee, List<Step> steps) throws Obstacle {
        List<Symbol> outsideLoops = callee.locals();
        for (Symbol local : outsideLoops) {
            boolean sharesStatement = callee.parameters().stream()
                    .anyMatch(parameter -> parameter.statement().equals(local.statement()));
            boolean outlivesPoint = steps.stream()
                    .anyMatch(step -> (step instanceof Step.Foreach loop ? loop.domain() : step.span())
                            .tokens()
                            .anyMatch(token -> token.is(local.key())));
            if (local.field().isPresent() || sharesStatement || outlivesPoint) {
                throw new Obstacle("'" + local.name().text() + "' at "
                        + local.name().place() + " cannot be declared in a loop's body");
            }
        }
        return outsideLoops.stream().map(Symbol::statement).distinct().toList();
    }

    private Map<Symbol, Argument> argumentsOf(Step.Call call, Procedure callee, Map<Symbol, Argument> outer)
            throws Obstacle {
        Source source = call.span().source();
        Map<Symbol, Argument> arguments = new HashMap<>();
        for (Calls.Pair pair : new Calls(program, source).pairs(Optional.of(callee), call.arguments())) {
            Token token = pair.value().first();
            Optional<Symbol> symbol =
                    token.isWord() ? source.resolve(token.text(), pair.value().from()) : Optional.empty();
            Optional<Symbol> parameter = pair.parameter();
            if (pair.value().size() != 1
                    || parameter.isEmpty()
                    || (!token.isWord() && token.type() != Token.Type.NUMBER)
                    || (parameter.get().field().isEmpty()
                            && (parameter.get().has(Trait.ARRAY)
                                    || symbol.filter(given -> given.has(Trait.ARRAY) || given.has(Trait.MACRO))
                                            .isPresent()))) {
                throw new Obstacle("the argument '" + pair.value().text() + "' at " + token.place()
                        + " is not a field, a scalar variable or a number");
            }
            Argument actual = symbol.map(outer::get).orElse(null);
            if (actual == null) {
                requireSameMeaning(token.text(), source, pair.value().from(), !token.isWord() || stack.size() == 1);
                actual = new Argument(token.text(), symbol);
            }
            boolean converts = source.host() == Host.C
                    && parameter.get().field().isEmpty()
                    && actual.symbol()
                            .filter(given -> given.type().equals(parameter.get().type()))
                            .isEmpty();
            arguments.put(
                    parameter.get(),
                    converts
                            ? new Argument("((" + parameter.get().type() + ")" + actual.text() + ")", actual.symbol())
                            : actual);
        }
        if (arguments.size() != callee.parameterNames().size()) {
            throw new Obstacle("the call at " + call.span().first().place() + " leaves out an argument");
        }
        return arguments;
    }

    private Kernel checked(Kernel kernel, Procedure callee) throws Obstacle {
        Source home = kernel.loop().span().source();
        Set<String> actuals = namesAmong(kernel.arguments());
        Optional<Symbol> capturing = home.declarations().values().stream()
                .filter(symbol ->
                        (symbol.isIn(kernel.loop().body()) || callee.locals().contains(symbol))
                                && actuals.contains(symbol.key()))
                .findFirst();
        if (capturing.isPresent() || actuals.contains(kernel.loop().index().key())) {
            throw new Obstacle(kernel.name() + " has a name of its own that an argument has too");
        }
        if (!kernel.scalars().own().isEmpty()
                || callee.locals().stream()
                        .anyMatch(local -> kernel.scalars().reductions().containsKey(local.key()))) {
            throw new Obstacle(kernel.name() + " assigns a variable that cannot move to the call");
        }
        if (kernel.loop().body().tokens().anyMatch(token -> token.matches("(?s)#(?!\\s*pragma).*|include"))) {
            throw new Obstacle(kernel.name() + " has lines of the preprocessor");
        }
        for (Kernel.Name name : kernel.names()) {
            requireSameMeaning(name.text(), home, name.position(), callee.sharesLibrariesWith(site.scopeAt(position)));
        }
        return kernel;
    }

    /** A name that is declared nowhere comes from a library, or from the configuration. */
    private void requireSameMeaning(String name, Source home, int at, boolean sameLibraries) throws Obstacle {
        Optional<Symbol> there = home.resolve(name, at);
        Optional<Symbol> here = site.resolve(name, position);
        Host host = site.host();
        boolean isEverywhere = host.isKeyword(host.key(name))
                || host.find(program.configuration().macros().keySet(), name).isPresent()
                || (host.isMathematics(host.key(name))
                        && (host == Host.FORTRAN || site.text().contains("math.h")));
        boolean same = there.isPresent()
                ? here.filter(there.get()::isSameAs).isPresent()
                : here.isEmpty() && (sameLibraries || isEverywhere);
        if (!same) {
            throw new Obstacle("'" + name + "' at " + home.token(at).place()
                    + (here.isEmpty() ? " is not declared at the call" : " means something else at the call"));
        }
    }
}
