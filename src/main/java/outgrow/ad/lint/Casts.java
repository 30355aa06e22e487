package outgrow.ad.lint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import outgrow.ad.edit.Edit;
import outgrow.ad.lint.Activity.Role;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;

/** Written casts. */
final class Casts {
    private Casts() {}

    static void inspect(Inspection inspection, Cursor cast) {
        Activity activity = inspection.activity();
        Optional<Cursor> found = cast.kind().isCast() ? cast.lastOperand() : Optional.empty();
        if (found.isEmpty() || activity.ofWritten(cast).isActive()) {
            return;
        }
        Cursor operand = found.orElseThrow().written();
        SyntaxType target = cast.type();
        if (activity.isValue(operand) && cast.is(Kind.REINTERPRET_CAST)) {
            reinterpreted(inspection, cast, operand);
        } else if (activity.isValue(operand) && (target.isBool() || target.isInteger() || target.isFloating())) {
            ofValue(inspection, cast, operand);
        } else if (activity.of(operand) == Role.POINTER
                && target.canonical()
                        .element()
                        .filter(element -> !element.isVoid())
                        .isPresent()
                && !isArgumentOfLibrary(inspection, cast)) {
            reinterpreted(inspection, cast, operand);
        }
    }

    /** Then the call is reported. */
    private static boolean isArgumentOfLibrary(Inspection inspection, Cursor cast) {
        return Activity.withoutPointerCasts(cast) != cast
                && cast.writtenParent()
                        .flatMap(Call::of)
                        .filter(call -> !inspection.owns(call.callee()))
                        .isPresent();
    }

    private static void reinterpreted(Inspection inspection, Cursor cast, Cursor operand) {
        inspection.report(
                Check.CAST,
                cast,
                "the bytes of " + inspection.quote(operand) + " are read as '"
                        + cast.type().spelling() + "', and a class has other bytes",
                "Copy the plain values out first, with outgrow::ad::value or outgrow::ad::copy.",
                List.of());
    }

    private static void ofValue(Inspection inspection, Cursor cast, Cursor operand) {
        String message =
                inspection.quote(operand) + " is cast to '" + cast.type().spelling() + "', which a class may not allow";
        Span head = cast.span()
                .part(
                        cast.span().start(),
                        Math.max(cast.span().start(), operand.span().start()));
        if (inspection.alias().isSameNumber().test(cast.type()) && feedsValue(inspection, cast)) {
            inspection.report(
                    Check.CAST,
                    cast,
                    message,
                    "The result is used as " + inspection.typeName()
                            + " again, so cast to that, and keep the derivative.",
                    Retyping.inText(inspection, head, cast));
            return;
        }
        String code = inspection.fileOf(head).code().substring(head.start(), head.end());
        String function = Inspection.SUPPORT + "cast<";
        int opening =
                cast.is(Kind.FUNCTIONAL_CAST) ? code.lastIndexOf('(') : code.indexOf(cast.is(Kind.C_CAST) ? '(' : '<');
        int closing = code.lastIndexOf(')');
        List<Edit> edits = new ArrayList<>();
        if (opening >= 0 && cast.is(Kind.STATIC_CAST)) {
            edits.add(Edit.replace(head.part(head.start(), head.start() + opening + 1), function));
        } else if (opening >= 0 && cast.is(Kind.FUNCTIONAL_CAST)) {
            edits.addAll(Edit.around(
                    head.part(
                            head.start(),
                            head.start()
                                    + code.substring(0, opening).stripTrailing().length()),
                    function,
                    ">"));
        } else if (opening == 0 && closing > 0) {
            boolean bracketed = operand.is(Kind.PARENTHESES)
                    && operand.text().startsWith("(")
                    && !(operand.bare().is(Kind.BINARY)
                            && operand.bare().operator().equals(","));
            edits.add(Edit.replace(head.part(head.start(), head.start() + 1), function));
            edits.add(Edit.replace(
                    head.part(
                            head.start() + closing,
                            inspection.unit().textOf(head).matches("(?s).*\\) *")
                                    ? head.end()
                                    : head.start() + closing + 1),
                    ">"));
            edits.addAll(bracketed ? List.of() : Edit.around(operand.span(), "(", ")"));
        }
        inspection.report(
                Check.CAST,
                cast,
                message,
                "Use outgrow::ad::cast" + (cast.type().isFloating() ? ", which drops the derivative." : "."),
                edits);
    }

    /** Whether the result goes, through arithmetic, into something of the alias. */
    private static boolean feedsValue(Inspection inspection, Cursor expression) {
        Activity activity = inspection.activity();
        return expression
                .writtenParent()
                .filter(parent -> switch (parent.kind()) {
                    case BINARY, COMPOUND_ASSIGNMENT, UNARY, PARENTHESES, CONDITIONAL ->
                        parent.type().isFloating() && (activity.isValue(parent) || feedsValue(inspection, parent));
                    case CALL ->
                        Call.of(parent)
                                .filter(call -> call.isMathematical()
                                        ? feedsValue(inspection, parent)
                                        : takesValue(activity, call, expression))
                                .isPresent();
                    case VARIABLE -> activity.ofVariable(parent, parent) == Role.VALUE;
                    case RETURN ->
                        Assignments.functionAround(parent)
                                .filter(function ->
                                        activity.declared(function, function.resultType(), activity.instance())
                                                == Role.VALUE)
                                .isPresent();
                    default -> parent.kind().isCast() && activity.ofWritten(parent) == Role.VALUE;
                })
                .isPresent();
    }

    private static boolean takesValue(Activity activity, Call call, Cursor argument) {
        List<Cursor> parameters = call.callee().parameters();
        return IntStream.range(0, Math.min(parameters.size(), call.arguments().size()))
                .anyMatch(i -> call.arguments().get(i).span().contains(argument.span())
                        && activity.declared(
                                        parameters.get(i), parameters.get(i).type(), activity.instanceOf(call))
                                == Role.VALUE);
    }
}
