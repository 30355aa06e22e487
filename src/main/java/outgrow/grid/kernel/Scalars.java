package outgrow.grid.kernel;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import outgrow.grid.kernel.Access.Mode;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Token;

/**
 * The scalars from outside that a loop assigns.
 *
 * @param reductions each with OpenMP's name for its operator
 * @param own those that each point sets before it reads them
 * @param copied those that a call may read or set
 */
public record Scalars(Map<String, String> reductions, Set<String> own, Set<String> copied) {
    /** The variables of {@code locals} need no clause, but are checked like the others. */
    static Scalars of(Program program, Step.Foreach loop, List<Access> shared, List<Span> locals, Callees callees) {
        Scalars scalars = new Scalars(new TreeMap<>(), new TreeSet<>(), new TreeSet<>());
        Map<String, List<Access>> byName =
                shared.stream().collect(Collectors.groupingBy(Access::key, LinkedHashMap::new, Collectors.toList()));
        byName.forEach((name, uses) -> {
            Optional<Access> write =
                    uses.stream().filter(use -> use.isScalar() && use.writes()).findFirst();
            if (write.isPresent()) {
                scalars.classify(loop, write.get(), uses);
            } else if (uses.stream()
                    .anyMatch(use -> use.isScalar()
                            && use.mode() == Mode.PASSED
                            && use.span().size() == 1
                            && !use.has(Symbol.Trait.READ_ONLY)
                            && use.symbol()
                                    .filter(symbol -> symbol.procedure().isEmpty() && !symbol.has(Symbol.Trait.MACRO))
                                    .isPresent())) {
                scalars.copied.add(name);
            }
        });
        callees.refuseUseOf(scalars.own);
        new Temporaries(program, loop, shared, scalars.own).check();
        shared.stream()
                .filter(access -> access.symbol()
                        .filter(symbol -> locals.stream().anyMatch(symbol::isIn))
                        .isPresent())
                .forEach(local -> List.of(scalars.own, scalars.copied).forEach(names -> names.remove(local.key())));
        return scalars;
    }

    private void classify(Step.Foreach loop, Access write, List<Access> uses) {
        Optional<String> operator =
                reductionOf(uses, loop.body()).filter(_ -> write.span().size() == 1);
        boolean fortran = loop.span().source().host() == Host.FORTRAN;
        if (operator.isPresent()) {
            reductions.put(write.key(), operator.get());
        } else if (fortran
                && write.span().size() == 1
                && write.symbol()
                        .filter(symbol -> symbol.isGlobal()
                                || symbol.has(Symbol.Trait.PARAMETER)
                                || symbol.has(Symbol.Trait.COMMON))
                        .isEmpty()) {
            own.add(write.key());
        } else {
            throw write.span()
                    .first()
                    .error(
                            "all points share '" + write.name() + "', which this assigns",
                            "Declare it in the " + (fortran ? "procedure" : "body")
                                    + ". For a reduction, use a plain variable only as in s = s + ... or s = "
                                    + (fortran ? "max" : "fmax") + "(s, ...).");
        }
    }

    /** Present if every use is part of an update with one operator. */
    private static Optional<String> reductionOf(List<Access> uses, Span body) {
        Set<String> operators = new HashSet<>();
        Set<Integer> explained = new HashSet<>();
        for (Access use : uses) {
            if (use.mode() == Mode.WRITE) {
                operators.add(operatorOf(use.span(), body, explained));
            }
        }
        return operators.stream()
                .findFirst()
                .filter(operator -> operators.size() == 1
                        && !operator.isEmpty()
                        && uses.stream()
                                .allMatch(use -> explained.contains(use.span().from())));
    }

    /** Empty if the statement is no update. Adds the positions at which an update has its variable. */
    private static String operatorOf(Span target, Span body, Set<Integer> explained) {
        Source source = target.source();
        Token assignment = source.token(target.to());
        boolean prefixed = source.token(target.from() - 1).matches("\\+\\+|--");
        Span rest = body.slice(target.to() + 1, body.to());
        Span value = rest.slice(rest.from(), rest.find(";"));
        explained.add(target.from());
        int start = target.from() - (prefixed ? 1 : 0);
        if (start > body.from() && !source.token(start - 1).matches("[;{})]|else")) {
            return "";
        } else if (prefixed || assignment.matches("[-+]=|\\+\\+|--")) {
            return "+";
        } else if (!assignment.is("=")) {
            return assignment.is("*=") ? "*" : "";
        } else if (value.first().matches("f?m(in|ax)[fl]?") && source.skip(value.from() + 1) == value.to()) {
            source.inside(value.from() + 1).split(",").stream()
                    .filter(each -> each.key().equals(target.key()))
                    .limit(1)
                    .forEach(each -> explained.add(each.from()));
            return value.tokens().anyMatch(token -> token.is(target.key()))
                    ? (value.first().key().contains("min") ? "min" : "max")
                    : "";
        }
        Token operator = source.token(value.from() + 1);
        String weaker = operator.is("*") ? "[^*(\\[\\w].*" : "[^-+*/%(\\[\\w].*";
        boolean isUpdate = value.first().is(target.key())
                && operator.matches("[-+*]")
                && value.after(2)
                                .find(token -> token.type() == Token.Type.SYMBOL
                                        && token.matches(weaker)
                                        && !token.is("**")
                                        && !source.host().selectsMember(token))
                        == value.to();
        explained.add(value.from());
        return !isUpdate ? "" : operator.is("*") ? "*" : "+";
    }
}
