package outgrow.ad.lint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.ad.edit.Edit;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;

/** Implicit conversions: to bool, to an integer, and in two steps to a class. */
final class Conversions {
    private static final Set<Kind> BIND_LOOSELY = Set.of(Kind.CONDITIONAL, Kind.COMPOUND_ASSIGNMENT);

    private Conversions() {}

    static void inspect(Inspection inspection, Cursor node) {
        if (node.is(Kind.LIST)) {
            inList(inspection, node);
        }
        if (!node.is(Kind.IMPLICIT)
                || node.operands().size() != 1
                || !inspection.activity().isValue(node.operands().getFirst())
                || node.writtenParent().filter(parent -> parent.kind().isCast()).isPresent()) {
            return;
        }
        if (node.type().isBool()) {
            toBool(inspection, node);
        } else if (node.type().isInteger()) {
            // A library's typedef, such as size_type, has no such name here.
            boolean isGlobal = node.type()
                    .alias()
                    .filter(alias -> !alias.qualifiedName().contains("::") && inspection.owns(alias))
                    .isPresent();
            String type = (isGlobal ? node.type() : node.type().canonical()).spelling();
            inspection.report(
                    Check.CAST,
                    node,
                    inspection.quote(node) + " is converted to '" + type + "', which a class will not be",
                    "Use outgrow::ad::cast<" + type + ">.",
                    node.type().isOpaque()
                            ? List.of()
                            : inspection.call(Inspection.SUPPORT + "cast<" + type + ">", node));
        }
    }

    private static void toBool(Inspection inspection, Cursor node) {
        Optional<Cursor> parent = node.writtenParent();
        Optional<Cursor> declared = parent.stream()
                .flatMap(statement -> statement.children().stream())
                .filter(child -> child.is(Kind.VARIABLE)
                        && child.span().contains(node.span())
                        && !parent.orElseThrow().is(Kind.VARIABLE))
                .findFirst();
        if (declared.isPresent()) {
            Span span = declared.orElseThrow().span();
            boolean mendable = parent.orElseThrow().is(Kind.IF)
                    && inspection.source().isModern()
                    && parent.orElseThrow().children().stream().noneMatch(child -> child.is(Kind.DECLARATIONS));
            inspection.report(
                    Check.BOOL,
                    node,
                    inspection.quote(node) + " is declared as a condition",
                    "Declare it first, and compare it with zero.",
                    mendable ? Edit.around(span, "", "; " + node.text() + " != 0") : List.of());
            return;
        }
        Optional<Cursor> negation =
                parent.filter(outer -> outer.is(Kind.UNARY) && outer.text().startsWith("!"));
        Cursor whole = negation.orElse(node);
        List<Edit> edits = new ArrayList<>(comparing(whole, node, negation.isPresent() ? " == 0" : " != 0"));
        negation.map(Cursor::span)
                .ifPresent(span -> edits.add(Edit.replace(span.part(span.start(), span.start() + 1), "")));
        inspection.report(
                Check.BOOL,
                node,
                inspection.quote(node) + " is used as a condition, which a class cannot be",
                "Compare it with zero.",
                edits);
    }

    /** With only the parentheses that precedence demands. */
    private static List<Edit> comparing(Cursor whole, Cursor value, String comparison) {
        Cursor written = value.written();
        boolean inner = BIND_LOOSELY.contains(written.kind())
                || (written.is(Kind.BINARY) && !"+-*/".contains(written.operator()));
        boolean outer = whole.writtenParent()
                .filter(parent -> parent.is(Kind.UNARY)
                        || parent.kind().isCast()
                        || (parent.is(Kind.BINARY) && !parent.operator().matches("&&|\\|\\||=|,"))
                        || (parent.is(Kind.CALL) && parent.name().startsWith("operator")))
                .isPresent();
        return Edit.around(
                whole.span(),
                (outer ? "(" : "") + (inner ? "(" : ""),
                (inner ? ")" : "") + comparison + (outer ? ")" : ""));
    }

    /** A constructor that the source does not name has the extent of its argument. */
    static void inspect(Inspection inspection, Call call) {
        Cursor made = call.expression();
        if (!call.callee().is(Kind.CONSTRUCTOR)
                || call.arguments().isEmpty()
                || call.callee().parameters().isEmpty()
                || call.template().isPresent()) {
            return;
        }
        Activity activity = inspection.activity();
        Cursor argument = call.arguments().getFirst();
        Cursor parameter = call.callee().parameters().getFirst();
        boolean isImplicit = made.span().equals(argument.span())
                && made.writtenParent().filter(parent -> parent.kind().isCast()).isEmpty();
        if (isImplicit
                && activity.declared(parameter, parameter.type(), activity.instanceOf(call)) == Activity.Role.VALUE) {
            inTwoSteps(inspection, argument, made.type());
        }
    }

    /** libclang shows a list as it is written, without the constructors. */
    private static void inList(Inspection inspection, Cursor list) {
        list.type()
                .canonical()
                .element()
                .filter(element -> element.methods().stream()
                        .anyMatch(method -> method.is(Kind.CONSTRUCTOR)
                                && method.parameters().stream()
                                        .limit(1)
                                        .anyMatch(first -> inspection.activity().ofType(first.type(), false)
                                                == Activity.Role.VALUE)))
                .ifPresent(element -> list.operands().stream()
                        .filter(each -> each.type().isFloating() || each.type().isInteger())
                        .forEach(number -> inTwoSteps(inspection, number, element)));
    }

    private static void inTwoSteps(Inspection inspection, Cursor number, SyntaxType made) {
        if (!inspection.activity().isValue(number) || inspection.activity().isComputed(number)) {
            inspection.report(
                    Check.CONVERSION,
                    number,
                    inspection.quote(number) + " becomes '" + made.spelling() + "' by way of " + inspection.typeName()
                            + ", and C++ allows only one such step",
                    "Convert it to " + inspection.typeName() + " first.",
                    inspection.convert(number));
        }
    }
}
