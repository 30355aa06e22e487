package outgrow.ad.lint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        if (cast.type().isFloating() && !isOnlyShown(inspection, cast)) {
            inspection.report(
                    Check.CAST,
                    cast,
                    message,
                    "Cast it to " + inspection.typeName()
                            + " to keep the derivative, or drop that with outgrow::ad::cast.",
                    inspection.alias().isSameNumber().test(cast.type())
                            ? Retyping.inText(inspection, head, cast)
                            : List.of());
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
        inspection.report(Check.CAST, cast, message, "Use outgrow::ad::cast.", edits);
    }

    /** Whether the result goes, through arithmetic, only to a library that gives no number back, such as a stream. */
    private static boolean isOnlyShown(Inspection inspection, Cursor expression) {
        return expression
                .writtenParent()
                .filter(parent -> switch (parent.kind()) {
                    case UNARY, PARENTHESES -> isOnlyShown(inspection, parent);
                    case BINARY -> "+-*/".contains(parent.operator()) && isOnlyShown(inspection, parent);
                    case CALL ->
                        Call.of(parent)
                                .filter(call -> !inspection.owns(call.callee())
                                        && (call.name().equals("operator<<")
                                                || (call.callee().template().isEmpty()
                                                        && !Libraries.computes(inspection, call))))
                                .isPresent();
                    default -> false;
                })
                .isPresent();
    }
}
