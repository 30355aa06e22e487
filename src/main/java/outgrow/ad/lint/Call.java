package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;

/** A call whose callee is known. {@code arguments} match its parameters, so they lack the object. */
record Call(Cursor expression, Cursor callee, Optional<Cursor> object, List<Cursor> arguments) {
    /** Those that AD libraries overload. */
    private static final Pattern MATHEMATICAL = Pattern.compile(
            "a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(10|2|1p)?|pow|sqrt|cbrt|hypot|f?abs|fm(in|ax|od)|erfc?|[lt]gamma|floor|ceil|round|trunc|copysign|ldexp");

    static Optional<Call> of(Cursor expression) {
        return Optional.of(expression)
                .filter(_ -> expression.is(Kind.CALL))
                .flatMap(Cursor::referenced)
                .filter(callee -> callee.kind().isFunction())
                .map(callee -> {
                    List<Cursor> arguments = expression.arguments();
                    Optional<Cursor> member = expression
                            .firstOperand()
                            .map(Cursor::written)
                            .filter(first -> first.is(Kind.MEMBER)
                                    && first.referenced()
                                            .filter(named -> named.kind().isFunction())
                                            .isPresent());
                    if (callee.is(Kind.METHOD)
                            && member.isEmpty()
                            && callee.name().startsWith("operator")
                            && !arguments.isEmpty()) {
                        return new Call(
                                expression,
                                callee,
                                Optional.of(arguments.getFirst()),
                                arguments.subList(1, arguments.size()));
                    }
                    return new Call(expression, callee, member.flatMap(Cursor::lastOperand), arguments);
                });
    }

    String name() {
        return callee.name();
    }

    boolean hasMathematicalName() {
        return callee.is(Kind.FUNCTION) && MATHEMATICAL.matcher(name()).matches();
    }

    boolean isMathematical() {
        return hasMathematicalName() && callee.isInSystemHeader();
    }

    /** Whether the callee is one of outgrow_ad.h's. */
    boolean isSupport() {
        return callee.qualifiedName().startsWith("outgrow::ad::");
    }

    /** The function's name as the call writes it, with any qualifier and template arguments. */
    Optional<Cursor> writtenName() {
        return expression
                .firstOperand()
                .map(Cursor::written)
                .filter(first -> first.is(Kind.REFERENCE) && first.name().equals(name()));
    }

    /** Those that the call writes. */
    String[] templateArguments() {
        return expression
                .firstOperand()
                .map(Cursor::text)
                .filter(text -> text.endsWith(">") && !name().startsWith("operator") && text.contains(name() + "<"))
                .map(text -> text.substring(text.indexOf(name() + "<") + name().length() + 1, text.length() - 1)
                        .split(",", -1))
                .orElse(new String[0]);
    }

    Optional<Cursor> template() {
        return callee.template().filter(template -> template.is(Kind.FUNCTION_TEMPLATE));
    }
}
