package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.ad.edit.Edit;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.SyntaxType;

/** Calls that leave the project: through an ellipsis, to MPI, and to other libraries. */
final class Libraries {
    static final String AT_THE_BORDER =
            "copy plain values to and fro with outgrow::ad::copy, and supply the derivative as an external function.";

    private static final Pattern PRINTS = Pattern.compile("(f|s|sn)?printf");
    private static final Pattern WRITES_OUT = Pattern.compile("f?write|nc_put_.*|H5[AD]write");

    private Libraries() {}

    static void inspect(Inspection inspection, Call call) {
        int fixed = Math.min(call.callee().parameters().size(), call.arguments().size());
        boolean isForeign = !inspection.owns(call.callee());
        if (call.callee().isVariadic()) {
            variadic(
                    inspection,
                    call,
                    call.arguments().subList(fixed, call.arguments().size()),
                    isForeign);
        }
        boolean isStreaming = call.name().matches("operator(<<|>>)");
        boolean isGeneric = call.callee().template().isPresent();
        if (!isForeign || isGeneric || isStreaming || call.isMathematical()) {
            if (!isForeign
                    && call.callee().definition().isEmpty()
                    && call.callee()
                            .owner()
                            .filter(owner -> owner.is(Kind.LINKAGE))
                            .isPresent()) {
                call.arguments().forEach(argument -> pin(inspection, call, argument));
            }
            return;
        }
        for (int i = 0; i < call.arguments().size(); i++) {
            Cursor argument = call.arguments().get(i);
            Optional<SyntaxType> parameter =
                    i < fixed ? Optional.of(call.callee().parameters().get(i).type()) : Optional.empty();
            if (parameter
                    .filter(type -> inspection.activity().ofType(type, false).isActive()
                            && !inspection.alias().isBuiltIn())
                    .isPresent()) {
                continue;
            }
            if (inspection.activity().pointsAtValues(argument)
                    || (inspection.activity().isValue(argument)
                            && parameter.filter(SyntaxType::isMutableReference).isPresent())) {
                byAddress(inspection, call, argument);
            } else if (parameter.isPresent() && inspection.activity().isValue(argument)) {
                boolean givesNumber = computes(inspection, call);
                inspection.report(
                        Check.LIBRARY,
                        argument,
                        inspection.quote(argument) + " goes to '" + call.name() + "', which takes a plain number",
                        givesNumber
                                ? "Write an overload of it for " + inspection.typeName()
                                        + ", or its result will have no derivative."
                                : "Pass outgrow::ad::value of it.",
                        givesNumber ? List.of() : inspection.unwrap(argument));
            } else {
                pin(inspection, call, argument);
            }
        }
    }

    /** Whether numbers may come back: as the result, in an object, or through a pointer. */
    static boolean computes(Inspection inspection, Call call) {
        SyntaxType result = call.expression().type();
        return result.isFloating()
                || inspection.activity().possibleFor(result).isActive()
                || !call.callee().is(Kind.FUNCTION)
                || call.arguments().stream().anyMatch(Libraries::isNumberAddress);
    }

    private static boolean isNumberAddress(Cursor argument) {
        return Activity.withoutPointerCasts(argument)
                .type()
                .canonical()
                .element()
                .map(Activity::withoutArrays)
                .filter(SyntaxType::isFloating)
                .isPresent();
    }

    private static void byAddress(Inspection inspection, Call call, Cursor argument) {
        String message = "'" + call.name() + "' gets the address of "
                + inspection.quote(argument).replaceFirst("^'&", "'") + ", and takes its bytes for plain numbers";
        if (call.name().matches("P?MPI_.*")) {
            inspection.report(
                    Check.MPI,
                    argument,
                    message,
                    "Use an MPI layer that sends derivatives too, such as MeDiPack.",
                    List.of());
        } else {
            inspection.report(Check.LIBRARY, argument, message, "At the border, " + AT_THE_BORDER, List.of());
        }
    }

    /** A plain array or struct that a library uses must stay plain. */
    private static void pin(Inspection inspection, Call call, Cursor argument) {
        Stream<Cursor> array = Retyping.rootOf(inspection, argument).filter(_ -> isNumberAddress(argument)).stream();
        Stream<Cursor> fields = Activity.withoutPointerCasts(argument).type().canonical().element().stream()
                .flatMap(Libraries::fieldsIn);
        Stream.concat(array, fields.filter(inspection::owns))
                .map(Retyping::subjectOf)
                .forEach(subject -> {
                    if (WRITES_OUT.matcher(call.name()).matches()) {
                        inspection.facts().outputs.add(subject);
                    } else {
                        inspection
                                .facts()
                                .obstacles
                                .put(
                                        subject,
                                        "It also goes to '" + call.name() + "'. At that border, " + AT_THE_BORDER);
                    }
                });
    }

    private static Stream<Cursor> fieldsIn(SyntaxType type) {
        return Activity.withoutArrays(type).fields().stream()
                .flatMap(field -> Stream.concat(Stream.of(field), fieldsIn(field.type())));
    }

    /** The project's own function may compute with what it gets, which must then keep its derivative. */
    private static void variadic(Inspection inspection, Call call, List<Cursor> arguments, boolean isForeign) {
        List<Cursor> values =
                arguments.stream().filter(inspection.activity()::isValue).toList();
        boolean computes = call.callee().resultType().isFloating()
                || (!isForeign && call.arguments().stream().anyMatch(Libraries::isNumberAddress));
        List<Edit> wrapper =
                isForeign && PRINTS.matcher(call.name()).matches() ? inspection.redirect(call, call.name()) : List.of();
        boolean redirects = !wrapper.isEmpty()
                && inspection.isOutsideMacros(wrapper.getFirst().span());
        for (Cursor value : values) {
            inspection.report(
                    Check.VARIADIC,
                    value,
                    inspection.quote(value) + " is passed through the '...' of '" + call.name()
                            + "', which will read garbage",
                    computes
                            ? "Make the function a variadic template."
                            : redirects ? "Call outgrow::ad::" + call.name() + "." : "Pass outgrow::ad::value of it.",
                    computes ? List.of() : redirects ? wrapper : inspection.unwrap(value));
        }
    }
}
