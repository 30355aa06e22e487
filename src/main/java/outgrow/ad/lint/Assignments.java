package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.ad.edit.Edit;
import outgrow.ad.lint.Activity.Role;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.SyntaxType;

/**
 * Wherever a value moves between the alias and a plain number that was left behind. Taking the plain value would lose the
 * derivative in silence, so the remedy is to change the other type too.
 */
final class Assignments {
    /** Where something goes. {@code declaration} gives it its type. */
    private record Target(Role role, SyntaxType type, Optional<Cursor> declaration) {}

    private static final Pattern MOVES = Pattern.compile("swap|tie|copy(_n|_backward)?|swap_ranges|partial_sum");

    private Assignments() {}

    static Optional<Cursor> functionAround(Cursor node) {
        return node.ancestors()
                .filter(outer -> outer.kind().isFunction() || outer.is(Kind.LAMBDA))
                .findFirst()
                .flatMap(found -> found.is(Kind.LAMBDA)
                        ? found.type().methods().stream()
                                .filter(method -> method.name().equals("operator()"))
                                .findFirst()
                        : Optional.of(found));
    }

    static boolean deducesResultAround(Cursor statement) {
        return functionAround(statement).filter(Activity::deducesResult).isPresent();
    }

    static void inspect(Inspection inspection, Cursor node) {
        Activity activity = inspection.activity();
        switch (node.kind()) {
            case VARIABLE -> declared(inspection, node);
            case FIELD ->
                node.lastOperand()
                        .filter(_ -> node.text().matches("(?s).*[={].*"))
                        .ifPresent(value -> move(inspection, value, targetOf(inspection, node)));
            case BINARY, COMPOUND_ASSIGNMENT -> {
                if (node.operands().size() == 2
                        && (node.is(Kind.COMPOUND_ASSIGNMENT) || node.operator().equals("="))) {
                    assigned(inspection, node);
                }
            }
            case RETURN ->
                functionAround(node)
                        .filter(function -> !Activity.deducesResult(function))
                        .ifPresent(function -> node.operands()
                                .forEach(value -> move(
                                        inspection,
                                        value,
                                        new Target(
                                                activity.declared(function, function.resultType(), activity.instance()),
                                                function.resultType(),
                                                Optional.of(function)))));
            case CONSTRUCTOR ->
                IntStream.range(1, node.children().size())
                        .filter(i -> node.children().get(i - 1).is(Kind.MEMBER_NAME)
                                && node.children().get(i).isExpression())
                        .forEach(i -> node.children()
                                .get(i - 1)
                                .referenced()
                                .ifPresent(field ->
                                        move(inspection, node.children().get(i), targetOf(inspection, field))));
            case LIST -> {
                List<Cursor> fields =
                        node.type().canonical().templateArguments().isEmpty()
                                ? node.type().fields()
                                : List.of();
                IntStream.range(0, Math.min(fields.size(), node.operands().size()))
                        .forEach(i -> move(inspection, node.operands().get(i), targetOf(inspection, fields.get(i))));
            }
            default -> {}
        }
    }

    private static void declared(Inspection inspection, Cursor variable) {
        Target target = targetOf(inspection, variable);
        if (variable.parent().filter(parent -> parent.is(Kind.RANGE_FOR)).isPresent()) {
            if (!target.role().isActive()
                    && inspection.activity().initialOf(variable, variable).isActive()) {
                leftover(
                        inspection,
                        variable,
                        "an element of " + inspection.typeName() + " goes into",
                        target.declaration(),
                        List.of());
            }
        } else {
            variable.initialiser().ifPresent(value -> move(inspection, value, target));
        }
    }

    private static void assigned(Inspection inspection, Cursor assignment) {
        Cursor left = assignment.operands().getFirst();
        Cursor right = assignment.operands().getLast();
        if (left.type().isInteger() && inspection.activity().isValue(right)) {
            inspection.report(
                    Check.CAST,
                    assignment,
                    inspection.quote(right) + " changes the integer " + inspection.quote(left),
                    "Write it as an assignment, with outgrow::ad::cast around the whole right side.",
                    List.of());
        } else {
            move(
                    inspection,
                    right,
                    new Target(inspection.activity().of(left), left.type(), Retyping.rootOf(inspection, left)));
        }
    }

    /** A library's container has the type that its variable says. */
    static void inspect(Inspection inspection, Call call) {
        Activity activity = inspection.activity();
        boolean isOwn = inspection.owns(call.callee());
        boolean isContainers = call.callee().template().isPresent()
                && call.object()
                        .filter(object -> activity.possibleFor(object.type()) == Role.HOLDER)
                        .isPresent();
        if (!isOwn && !isContainers) {
            if (call.callee().template().isPresent()) {
                throughLibraryTemplate(inspection, call);
            }
            return;
        }
        List<Cursor> parameters = call.callee().parameters();
        for (int i = 0; i < Math.min(parameters.size(), call.arguments().size()); i++) {
            Cursor parameter = parameters.get(i);
            Role role = activity.declared(parameter, parameter.type(), activity.instanceOf(call));
            boolean isCopy = call.callee().is(Kind.CONSTRUCTOR)
                    && parameter.type().isRecord()
                    && call.callee().owner().flatMap(Cursor::template).isPresent();
            boolean isGeneric = !isOwn
                    || (isContainers && parameter.type().withoutReference().isOpaque());
            if (!isCopy && !(isGeneric && call.template().isPresent() && role.isActive())) {
                move(
                        inspection,
                        call.arguments().get(i),
                        new Target(
                                role,
                                parameter.type(),
                                isGeneric
                                        ? call.object().flatMap(object -> Retyping.rootOf(inspection, object))
                                        : Optional.of(parameter)));
            }
        }
    }

    /** Algorithms that mix both kinds of number, and instances for plain ones. */
    private static void throughLibraryTemplate(Inspection inspection, Call call) {
        Activity activity = inspection.activity();
        if (call.name().matches("operator(<<|>>)")
                || call.isMathematical()
                || call.arguments().stream()
                        .noneMatch(argument -> activity.of(argument).isActive())) {
            return;
        }
        List<Cursor> parameters = call.callee().parameters();
        for (int i = 0; i < Math.min(parameters.size(), call.arguments().size()); i++) {
            Cursor argument = call.arguments().get(i);
            Cursor parameter = parameters.get(i);
            if (argument.bare().is(Kind.LAMBDA)) {
                argument.bare().children().stream()
                        .filter(each -> each.is(Kind.PARAMETER)
                                && each.type().isFloating()
                                && !activity.ofVariable(each, each).isActive())
                        .forEach(plain -> leftover(
                                inspection,
                                plain,
                                "'" + call.name() + "' passes " + inspection.typeName() + " to",
                                Optional.of(plain),
                                List.of()));
            } else if (MOVES.matcher(call.name()).matches()
                    && !activity.of(argument).isActive()
                    && activity.possibleFor(argument.type()).isActive()
                    && (i == parameters.size() - 1 || call.name().matches("swap|tie"))) {
                Retyping.rootOf(inspection, argument)
                        .ifPresent(root -> leftover(
                                inspection,
                                argument,
                                "'" + call.name() + "' puts " + inspection.typeName() + " into",
                                Optional.of(root),
                                List.of()));
            } else if (activity.isValue(argument)
                    && parameter.type().isFloating()
                    && !activity.declared(parameter, parameter.type(), activity.instanceOf(call))
                            .isActive()) {
                inspection.report(
                        Check.PASSIVE,
                        argument,
                        inspection.quote(argument) + " goes to an instance of '" + call.name() + "' for plain numbers",
                        "Give the template " + inspection.typeName() + ".",
                        List.of());
            }
        }
    }

    private static Target targetOf(Inspection inspection, Cursor declaration) {
        return new Target(
                inspection.activity().ofVariable(declaration, declaration),
                declaration.type(),
                Optional.of(declaration));
    }

    private static void move(Inspection inspection, Cursor value, Target target) {
        Activity activity = inspection.activity();
        Cursor bare = value.bare();
        if (bare.is(Kind.CALL) && !target.role().isActive() && activity.possibleFor(target.type()) == Role.HOLDER) {
            bare.operands().stream()
                    .filter(argument -> argument.bare().is(Kind.LIST))
                    .forEach(list -> move(inspection, list, target));
        }
        if (bare.is(Kind.LIST)) {
            boolean isArray = bare.type().canonical().spelling().startsWith("std::array<");
            if (isArray || bare.type().canonical().isArray() || bare.type().isFloating()) {
                SyntaxType element = isArray
                        ? bare.type().canonical().templateArguments().getFirst()
                        : Activity.withoutArrays(bare.type());
                bare.operands()
                        .forEach(each -> move(
                                inspection,
                                each,
                                new Target(
                                        target.role().isActive() ? Role.VALUE : Role.PASSIVE,
                                        element,
                                        target.declaration())));
            }
            return;
        }
        boolean fits = activity.possibleFor(target.type()).isActive();
        if (!target.role().isActive() && activity.of(value).isActive() && fits) {
            leftover(
                    inspection,
                    value,
                    inspection.quote(value) + " goes into",
                    target.declaration(),
                    activity.isValue(value) ? inspection.unwrap(value) : List.of());
        } else if (!target.role().isActive()
                && activity.isValue(value)
                && target.type().isFloating()) {
            inspection.report(
                    Check.PASSIVE,
                    value,
                    inspection.quote(value) + " is converted to '"
                            + target.type().withoutReference().spelling() + "'",
                    "Use " + inspection.typeName() + " there too, or drop the derivative with outgrow::ad::cast.",
                    List.of());
        } else if (target.role().isActive()
                && (target.role() != Role.VALUE || target.type().isMutableReference())
                && !activity.of(value).isActive()
                && activity.possibleFor(bare.type()) == target.role()) {
            plainWhereAliasIsNeeded(inspection, bare);
        }
    }

    private static void plainWhereAliasIsNeeded(Inspection inspection, Cursor value) {
        if (value.is(Kind.NEW) || value.kind().isCast()) {
            int end = value.operands().stream()
                    .mapToInt(operand -> operand.span().start())
                    .min()
                    .orElse(value.span().end());
            inspection.report(
                    Check.PASSIVE,
                    value,
                    inspection.quote(value) + " gives plain numbers where " + inspection.typeName() + " is needed",
                    "Name " + inspection.typeName() + " here.",
                    Retyping.inText(
                            inspection,
                            value.span()
                                    .part(
                                            value.span().start(),
                                            Math.max(value.span().start(), end)),
                            value));
        } else {
            Retyping.rootOf(inspection, value)
                    .ifPresent(root -> leftover(
                            inspection,
                            value,
                            inspection.typeName() + " is needed in place of",
                            Optional.of(root),
                            List.of()));
        }
    }

    /** Reports that a declaration lacks the alias. */
    static void leftover(
            Inspection inspection, Cursor at, String start, Optional<Cursor> declaration, List<Edit> unwrapping) {
        String what = declaration
                .map(found -> found.kind().isFunction()
                        ? "the result of '" + found.name() + "'"
                        : found.is(Kind.PARAMETER)
                                ? "a parameter of '"
                                        + found.owner().map(Cursor::name).orElse("") + "'"
                                : "'" + found.name() + "'")
                .orElse("a variable");
        inspection.reportAbout(
                declaration.map(Retyping::subjectOf).orElse(""),
                Check.PASSIVE,
                at,
                start + " " + what + ", which is not of " + inspection.typeName(),
                "Give that the same type, or it will hold no derivative.",
                unwrapping);
    }
}
