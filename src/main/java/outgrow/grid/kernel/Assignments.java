package outgrow.grid.kernel;

import java.util.List;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Token;

/** Tells from the tokens around a variable whether it may be assigned there. */
final class Assignments {
    static final String C_OPERATOR = "(<<|>>|[-+*/%&|^])?=|\\+\\+|--";

    private Assignments() {}

    /** {@code end} is after its subscripts and members. */
    static boolean isTarget(Source source, int start, int end) {
        return source.host() == Host.FORTRAN
                ? source.token(end).matches("=>?") && !source.token(start - 1).matches("[(,]")
                : source.token(end).matches(C_OPERATOR)
                        || source.token(start - 1).matches("\\+\\+|--")
                        || takesAddress(source, start);
    }

    static boolean takesAddress(Source source, int start) {
        Token before = source.token(start - 2);
        return source.token(start - 1).is("&")
                && ((before.type() == Token.Type.SYMBOL && !before.matches("[)\\]]"))
                        || source.token(start - 3).is("*"));
    }

    /** The positions at which a body assigns a plain variable. */
    static List<Integer> to(String name, Span body) {
        Source source = body.source();
        return body.positions()
                .filter(at -> source.token(at).is(source.host().key(name))
                        && !source.isMember(at)
                        && isTarget(source, at, at + 1))
                .boxed()
                .toList();
    }
}
