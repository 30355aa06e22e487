package outgrow.ad.lint;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.ad.edit.Edit;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;
import outgrow.diagnostics.Encoding;

/** Notes, for each declaration of a plain number, the edit that would give it the alias. */
final class Retyping {
    private static final Pattern NUMBER = Pattern.compile("(?<!long\\s)\\b(double|float)\\b");
    private static final Pattern CONSTANT = Pattern.compile("\\bconst(expr|eval|init)\\b");

    private Retyping() {}

    /** A parameter has the same name for this in all its function's declarations. */
    static String subjectOf(Cursor declaration) {
        if (declaration.kind().isFunction()) {
            return declaration.id() + " result";
        }
        return declaration
                .owner()
                .filter(_ -> declaration.is(Kind.PARAMETER))
                .map(function -> function.id() + " "
                        + function.parameters().stream()
                                .map(Cursor::point)
                                .toList()
                                .indexOf(declaration.point()))
                .orElseGet(declaration::id);
    }

    /** The declaration whose type an lvalue or a pointer has. */
    static Optional<Cursor> rootOf(Inspection inspection, Cursor expression) {
        Cursor bare = Activity.withoutPointerCasts(expression);
        Optional<Cursor> first = bare.firstOperand();
        return switch (bare.kind()) {
            case REFERENCE -> bare.referenced();
            case MEMBER ->
                bare.referenced()
                        .filter(field -> inspection.owns(field) && !field.type().isOpaque())
                        .or(() -> first.flatMap(object -> rootOf(inspection, object)));
            case SUBSCRIPT, UNARY -> first.flatMap(operand -> rootOf(inspection, operand));
            case BINARY -> first.filter(_ -> !bare.type().isFloating()).flatMap(operand -> rootOf(inspection, operand));
            case CALL ->
                Call.of(bare)
                        .flatMap(call -> call.callee().is(Kind.CONSTRUCTOR)
                                ? call.arguments().stream().findFirst().flatMap(copied -> rootOf(inspection, copied))
                                : inspection.owns(call.callee())
                                                && call.callee().template().isEmpty()
                                        ? Optional.of(call.callee())
                                        : call.object().flatMap(object -> rootOf(inspection, object)));
            default -> Optional.empty();
        };
    }

    static void note(Inspection inspection, Cursor node) {
        Facts facts = inspection.facts();
        boolean isFunction = node.kind().isFunction();
        if (isFunction && node.isDefinition()) {
            facts.defined.add(node.id());
        }
        if (!(isFunction || node.is(Kind.VARIABLE) || node.is(Kind.FIELD) || node.is(Kind.PARAMETER))
                || !inspection.owns(node)) {
            return;
        }
        SyntaxType type = isFunction ? node.resultType() : node.type();
        if (!inspection.activity().possibleFor(type).isActive()
                || inspection.activity().ofType(type, false).isActive()) {
            return;
        }
        String subject = subjectOf(node);
        Optional<Cursor> function =
                isFunction ? Optional.of(node) : node.owner().filter(_ -> node.is(Kind.PARAMETER));
        // A lambda's body is not met as a function's.
        function.filter(_ ->
                        node.parent().filter(parent -> parent.is(Kind.LAMBDA)).isEmpty())
                .ifPresent(owner -> facts.functions.put(subject, owner.id()));
        Span head = headOf(node);
        if (inspection.activity().instance().isActive()) {
            node.ancestors()
                    .reduce((_, outer) -> outer)
                    .or(() -> Optional.of(node))
                    .ifPresent(template -> facts.templates.put(subject, template.point()));
        }
        List<Edit> edits = type.isAuto()
                ? node.initialiser()
                        .filter(value -> value.type().isFloating() && !type.isReference())
                        .map(inspection::convert)
                        .orElse(List.of())
                : inText(
                        inspection,
                        head,
                        node.parent()
                                .filter(parent -> parent.is(Kind.DECLARATIONS))
                                .orElse(node));
        if (function.filter(Cursor::isVirtual).isPresent()) {
            facts.obstacles.put(
                    subject, "Change the type to " + inspection.typeName() + ", in all overrides of the function.");
        } else if (edits.isEmpty()
                || !inspection.fileOf(head).find(CONSTANT, head).isEmpty()) {
            facts.obstacles.put(
                    subject,
                    "Change the type to " + inspection.typeName()
                            + (inspection.alias().isKnownAt(head) ? "" : ", which must be declared before it")
                            + ", or drop the derivative with outgrow::ad::value.");
        }
        facts.change(subject, edits);
    }

    /** Several variables may share one type. */
    private static Span headOf(Cursor declaration) {
        int start = declaration
                .parent()
                .filter(parent -> parent.is(Kind.DECLARATIONS))
                .orElse(declaration)
                .span()
                .start();
        int end = declaration.name().isEmpty()
                ? declaration.span().end()
                : declaration.point().start();
        return declaration.span().part(start, Math.max(start, end));
    }

    /** Replaces the first plain number in a span, be it a keyword or a typedef that {@code node} names. */
    static List<Edit> inText(Inspection inspection, Span span, Cursor node) {
        Stream<Span> typedefs = node.subtree()
                .filter(child -> child.is(Kind.TYPE_NAME)
                        && inspection.alias().isSameNumber().test(child.type()))
                .map(Cursor::span)
                .filter(span::contains)
                .filter(name -> !inspection.fileOf(name).code().startsWith("::", name.start() - 2));
        return Stream.concat(inspection.fileOf(span).find(NUMBER, span).stream(), typedefs)
                .min(Comparator.comparingInt(Span::start))
                .filter(word -> inspection.isOutsideMacros(word)
                        && inspection.alias().isKnownAt(word)
                        && !inspection.alias().isBuiltIn())
                .map(word ->
                        Edit.replace(word, Encoding.encode(inspection.alias().name())))
                .stream()
                .toList();
    }
}
