package outgrow.ad.lint;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.SyntaxType;
import outgrow.diagnostics.Encoding;

/** malloc, memcpy and their kin, which run no constructor and no assignment. */
final class RawMemory {
    private static final Pattern TYPE_IN_CAST = Pattern.compile(
            "(?s)(?:\\(|\\w+_cast\\s*<)\\s*(.*?)\\s*(?:\\*\\s*|\\(\\s*\\*\\s*\\)\\s*((?:\\[[^]]*]\\s*)+))[)>]\\s*\\(?\\s*");
    private static final Pattern TYPE_IN_SIZE = Pattern.compile("(?s)sizeof\\s*\\(\\s*(.*?)\\s*\\)");

    private RawMemory() {}

    /** A comparison of the type's size with a number. */
    static void inspect(Inspection inspection, Cursor node) {
        List<Cursor> sides = node.is(Kind.BINARY) && node.operator().matches("[=!]=") ? node.operands() : List.of();
        boolean measures = sides.stream()
                .map(Cursor::bare)
                .filter(side -> side.is(Kind.SIZE_OF))
                .flatMap(side -> side.children().stream())
                .anyMatch(measured -> measured.is(Kind.TYPE_NAME)
                        && inspection.alias().names().test(measured.type()));
        if (measures && sides.stream().anyMatch(side -> side.bare().is(Kind.INTEGER))) {
            inspection.report(
                    Check.MEMORY,
                    node,
                    "this relies on the size of " + inspection.typeName() + ", which will change",
                    "Decide what the new type should do here.",
                    List.of());
        }
    }

    /** Returns whether the callee is one of them. */
    static boolean inspect(Inspection inspection, Call call) {
        List<Cursor> arguments = call.arguments();
        if (!call.callee().isInSystemHeader() || !call.callee().is(Kind.FUNCTION) || arguments.isEmpty()) {
            return false;
        }
        switch (call.name()) {
            case "malloc", "calloc", "realloc", "aligned_alloc" -> allocates(inspection, call);
            case "memcpy", "memmove" -> copies(inspection, call);
            case "memset" ->
                report(
                        inspection,
                        call,
                        arguments.getFirst(),
                        "overwrites",
                        unitOf(inspection, arguments.getLast(), arguments.getFirst())
                                .filter(_ ->
                                        arguments.get(1).bare().text().equals("0") && isUncast(arguments.getFirst()))
                                .map(unit -> "memset<" + unit + ">"));
            case "free" ->
                report(
                        inspection,
                        call,
                        arguments.getFirst(),
                        "runs no destructor for",
                        Optional.of("free").filter(_ -> isUncast(arguments.getFirst())));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static boolean isUncast(Cursor argument) {
        return Activity.withoutPointerCasts(argument) == argument.bare();
    }

    private static void allocates(Inspection inspection, Call call) {
        Optional<Cursor> found = call.expression()
                .ancestors()
                .filter(outer -> !outer.is(Kind.IMPLICIT) && !outer.is(Kind.PARENTHESES))
                .findFirst()
                .filter(outer -> outer.kind().isCast());
        found.ifPresent(cast -> {
            Span head = cast.span()
                    .part(
                            cast.span().start(),
                            cast.lastOperand().orElseThrow().span().start());
            Matcher written = TYPE_IN_CAST.matcher(inspection.unit().textOf(head));
            Optional<String> type = written.matches()
                    ? Optional.of(written.group(1) + Objects.requireNonNullElse(written.group(2), ""))
                    : Optional.empty();
            boolean isMendable = !call.name().equals("aligned_alloc")
                    && (!call.name().equals("realloc")
                            || isUncast(call.arguments().getFirst()));
            Optional<String> unit = call.arguments().stream()
                    .filter(argument -> argument.type().isInteger())
                    .flatMap(size -> unitOf(inspection, size, cast).stream())
                    .findFirst();
            report(
                    inspection,
                    call,
                    cast,
                    "runs no constructor for",
                    type.filter(_ -> isMendable)
                            .flatMap(element -> unit.map(one -> call.name() + "<" + element
                                    + (Alias.BUILT_IN.contains(one) && !one.equals(element) ? ", " + one : "") + ">")));
        });
    }

    private static void copies(Inspection inspection, Call call) {
        Activity activity = inspection.activity();
        Cursor to = call.arguments().getFirst();
        Cursor from = call.arguments().get(1);
        List<SyntaxType> elements = Stream.of(to, from)
                .flatMap(side -> side.bare().type().canonical().element().stream())
                .map(Activity::withoutArrays)
                .toList();
        boolean alike = elements.size() == 2
                && elements.getFirst().spelling().equals(elements.getLast().spelling());
        Optional<String> function = unitOf(inspection, call.arguments().getLast(), to)
                .filter(_ -> alike)
                .map(unit -> "memcpy<" + unit + ">");
        if (alike && activity.pointsAtValues(from) && !activity.pointsAtValues(to)) {
            inspection.reportAbout(
                    Retyping.rootOf(inspection, to).map(Retyping::subjectOf).orElse(""),
                    Check.MEMORY,
                    call.expression(),
                    "'" + call.name() + "' copies " + inspection.typeName() + " as bytes into " + inspection.quote(to)
                            + ", which is plain",
                    "Give that the same type, and use outgrow::ad::copy.",
                    function.map(name -> inspection.redirect(call, name)).orElse(List.of()));
        } else {
            report(inspection, call, activity.pointsAtValues(to) ? to : from, "copies the bytes of", function);
        }
    }

    private static void report(
            Inspection inspection, Call call, Cursor pointer, String verb, Optional<String> function) {
        if (inspection.activity().pointsAtValues(pointer)) {
            inspection.report(
                    Check.MEMORY,
                    call.expression(),
                    "'" + call.name() + "' " + verb + " " + inspection.typeName() + ", which will be a class",
                    function.map(name -> "Call outgrow::ad::" + Encoding.decode(name) + ".")
                            .orElse("Use new[] and delete[], a vector, or outgrow::ad::copy."),
                    function.map(name -> inspection.redirect(call, name)).orElse(List.of()));
        }
    }

    /** How to write the type of the pointer's elements, if a size is a product with their {@code sizeof}, here or where its variable was set. */
    private static Optional<String> unitOf(Inspection inspection, Cursor size, Cursor pointer) {
        Cursor bare = size.bare();
        return switch (bare.kind()) {
            case SIZE_OF ->
                pointer.bare()
                        .type()
                        .canonical()
                        .element()
                        .map(Activity::withoutArrays)
                        .flatMap(element -> measuredBy(inspection, bare, element));
            case BINARY ->
                bare.operands().stream()
                        .filter(_ -> bare.operator().equals("*"))
                        .flatMap(factor -> unitOf(inspection, factor, pointer).stream())
                        .findFirst();
            case REFERENCE ->
                bare.referenced()
                        .filter(variable -> variable.is(Kind.VARIABLE))
                        .flatMap(Cursor::initialiser)
                        .flatMap(value -> unitOf(inspection, value, pointer));
            default -> Optional.empty();
        };
    }

    /** Empty unless it measures such elements, or an array of them. */
    private static Optional<String> measuredBy(Inspection inspection, Cursor sizeOf, SyntaxType element) {
        Predicate<SyntaxType> fits =
                type -> Activity.withoutArrays(type).canonical().spelling().equals(element.spelling());
        Set<String> parameters = inspection.activity().instance().active();
        Optional<Cursor> object = sizeOf.lastOperand();
        if (object.isEmpty()) {
            return Optional.of(TYPE_IN_SIZE.matcher(sizeOf.text()))
                    .filter(Matcher::matches)
                    .map(written -> written.group(1))
                    .filter(type -> type.equals(element.spelling())
                            || parameters.contains(type)
                            || (!type.endsWith("*")
                                    && sizeOf.children().stream()
                                            .anyMatch(name -> name.is(Kind.TYPE_NAME)
                                                    && type.endsWith(name.text())
                                                    && fits.test(name.type()))));
        }
        if (!fits.test(object.orElseThrow().type())) {
            return Optional.empty();
        }
        return element.isRecord()
                        || !inspection.activity().of(object.orElseThrow()).isActive()
                ? Optional.of(Encoding.encode(element.spelling()))
                        .filter(name -> !name.contains("<") && !name.contains("("))
                : parameters.size() > 1
                        ? Optional.empty()
                        : Optional.of(parameters.stream()
                                .findFirst()
                                .orElse(inspection.alias().name()));
    }
}
