package outgrow.grid.kernel;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.grid.kernel.Access.Mode;
import outgrow.grid.source.Host;
import outgrow.grid.source.Procedure;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Symbol.Trait;

/** Finds out what a procedure does to an argument, from its declaration or else from its body. */
final class ParameterUses {
    private final Program program;
    private final Set<Symbol> visited = new HashSet<>();

    private ParameterUses(Program program) {
        this.program = program;
    }

    static Mode of(Program program, Optional<Procedure> callee, Calls.Pair pair) {
        return new ParameterUses(program).modeOf(callee, pair);
    }

    /** Empty unless the position is a whole argument of a call statement. */
    static Optional<Mode> at(Program program, Source source, int position) {
        return new ParameterUses(program).passedOn(source, position);
    }

    private Mode modeOf(Optional<Procedure> callee, Calls.Pair pair) {
        Host host = pair.value().source().host();
        Optional<Symbol> parameter = pair.parameter();
        if (parameter
                .filter(known -> known.has(Trait.READ_ONLY)
                        || (host == Host.C && !known.has(Trait.POINTER))
                        || !visited.add(known))
                .isPresent()) {
            return Mode.READ;
        } else if (parameter.filter(known -> known.has(Trait.WRITTEN)).isPresent()) {
            return Mode.WRITE;
        }
        Optional<Span> body = callee.flatMap(Procedure::body);
        if (body.isEmpty()) {
            return host == Host.C ? Mode.READ : Mode.PASSED;
        }
        Source home = body.get().source();
        List<Mode> uses = body.get()
                .positions()
                .filter(at -> home.token(at).is(pair.parameterName()) && !home.isMember(at))
                .mapToObj(at -> useAt(home, at))
                .toList();
        if (uses.stream().allMatch(use -> use == Mode.READ || use == Mode.PASSED)) {
            return uses.contains(Mode.PASSED) ? Mode.PASSED : Mode.READ;
        }
        return host == Host.FORTRAN && uses.getFirst() == Mode.WRITE ? Mode.WRITE : Mode.UPDATE;
    }

    private Mode useAt(Source home, int at) {
        int end = at + 1;
        while (home.token(end).is(home.host() == Host.C ? "[" : "(") || home.isMember(end) || home.isMember(end + 1)) {
            end = home.skip(end);
        }
        if (Assignments.isTarget(home, at, end)) {
            Span rest = home.all().slice(end, home.all().to());
            return rest.slice(end, rest.find(";"))
                            .tokens()
                            .anyMatch(token -> token.is(home.token(at).key()))
                    ? Mode.UPDATE
                    : Mode.WRITE;
        }
        boolean escapes =
                home.host() == Host.C && end == at + 1 && !home.token(at - 1).is("*");
        return passedOn(home, at).orElse(escapes ? Mode.UPDATE : Mode.READ);
    }

    private Optional<Mode> passedOn(Source source, int position) {
        int opening = position - 1;
        while (!source.token(opening).matches("[(;]")) {
            opening = Math.min(opening, source.partner(opening)) - 1;
        }
        if (!source.token(opening - 1).isWord()
                || source.partner(opening) <= opening
                || (source.host() == Host.FORTRAN && !source.token(opening - 2).is("call"))) {
            return Optional.empty();
        }
        Optional<Procedure> callee = program.tree().callee(source, opening - 1);
        return new Calls(program, source)
                .pairs(callee, source.inside(opening).split(",")).stream()
                        .filter(pair -> pair.value().from() == position
                                && (callee.isPresent() || source.host() == Host.FORTRAN))
                        .findFirst()
                        .map(pair -> modeOf(callee, pair));
    }
}
