package outgrow.ad.lint;

import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.SyntaxType;

/** What will have to do with the new type. The compiler's own types forget the alias in arithmetic and in templates. */
final class Activity {
    enum Role {
        PASSIVE,
        VALUE,
        /** Or an array, of any depth. */
        POINTER,
        /** An instance of a template, such as a vector. */
        HOLDER;

        boolean isActive() {
            return this != PASSIVE;
        }
    }

    private final Alias alias;
    private final Instance instance;
    private final IdentityHashMap<Cursor, Role> known = new IdentityHashMap<>();
    private final Set<String> underWay;

    Activity(Alias alias, Instance instance) {
        this(alias, instance, new HashSet<>());
    }

    private Activity(Alias alias, Instance instance, Set<String> underWay) {
        this.alias = alias;
        this.instance = instance;
        this.underWay = underWay;
    }

    Instance instance() {
        return instance;
    }

    boolean isValue(Cursor expression) {
        return of(expression) == Role.VALUE;
    }

    /** Whether it is a value that many AD libraries give a type of its own. */
    boolean isComputed(Cursor expression) {
        Cursor bare = expression.bare();
        return isValue(bare)
                && switch (bare.kind()) {
                    case BINARY -> "+-*/".contains(bare.operator());
                    case UNARY -> "+-".contains(bare.operator());
                    case CALL -> Call.of(bare).filter(Call::isMathematical).isPresent();
                    default -> false;
                };
    }

    Role of(Cursor expression) {
        Role role = known.get(expression);
        if (role == null) {
            role = compute(expression);
            known.put(expression, role);
        }
        return role;
    }

    private Role compute(Cursor expression) {
        Role possible = possibleFor(expression.type());
        boolean widened = possible == Role.PASSIVE && expression.type().isFloating();
        if (possible == Role.PASSIVE && !widened) {
            return Role.PASSIVE;
        }
        List<Cursor> operands = expression.operands();
        boolean active = switch (expression.kind()) {
            case REFERENCE ->
                expression
                        .referenced()
                        .filter(variable -> ofVariable(variable, expression).isActive())
                        .isPresent();
            case MEMBER ->
                expression
                        .referenced()
                        .filter(field -> declared(field, field.type(), holderOf(expression.lastOperand()))
                                .isActive())
                        .isPresent();
            case CALL ->
                Call.of(expression)
                        .map(this::returnsActive)
                        .orElseGet(() -> ofType(expression.type(), false).isActive());
            case BINARY, COMPOUND_ASSIGNMENT ->
                !operands.isEmpty()
                        && (expression.operator().equals(",")
                                ? of(operands.getLast()).isActive()
                                : expression.operator().endsWith("=")
                                        ? of(operands.getFirst()).isActive()
                                        : anyActive(operands));
            case CONDITIONAL -> anyActive(operands.subList(1, operands.size()));
            case IMPLICIT, PARENTHESES, UNARY, SUBSCRIPT -> anyActive(operands);
            case THIS -> instance.isActive();
            case C_CAST, STATIC_CAST, REINTERPRET_CAST, CONST_CAST, FUNCTIONAL_CAST, NEW ->
                ofWritten(expression).isActive();
            default -> false;
        };
        return !active ? Role.PASSIVE : widened ? Role.VALUE : possible;
    }

    private boolean anyActive(List<Cursor> expressions) {
        return expressions.stream().anyMatch(each -> of(each).isActive());
    }

    /** Of the type that a cast, a new or a sizeof names. */
    Role ofWritten(Cursor expression) {
        int end = expression.kind().isCast()
                ? expression
                        .lastOperand()
                        .map(operand ->
                                operand.span().start() - expression.span().start())
                        .orElse(0)
                : -1;
        String text = expression.text();
        return ofType(
                expression.type(),
                instance.activates(end >= 0 && end <= text.length() ? text.substring(0, end) : text));
    }

    /** {@code use} is anywhere in the variable's scope. */
    Role ofVariable(Cursor variable, Cursor use) {
        if (variable.is(Kind.OTHER)) {
            return isBoundToActive(variable, use) ? possibleFor(variable.type()) : Role.PASSIVE;
        }
        if (!variable.type().isAuto()) {
            return declared(variable, variable.type(), instance);
        }
        String id = variable.id();
        boolean active = underWay.add(id) && initialOf(variable, use).isActive();
        underWay.remove(id);
        return active ? possibleFor(variable.type()) : Role.PASSIVE;
    }

    /** For a name in a structured binding. */
    private boolean isBoundToActive(Cursor name, Cursor use) {
        return use.ancestors()
                .filter(outer -> outer.is(Kind.BLOCK))
                .flatMap(block -> block.children().stream())
                .filter(statement ->
                        statement.is(Kind.DECLARATIONS) && statement.span().contains(name.point()))
                .flatMap(statement -> statement.children().stream())
                .flatMap(binding -> binding.operands().stream())
                .anyMatch(whole -> of(whole).isActive() || embedsValue(whole.type()));
    }

    /** Of what a variable starts as, which in a range-based loop is an element. */
    Role initialOf(Cursor variable, Cursor use) {
        Optional<Cursor> loop = use.ancestors()
                .filter(outer -> outer.is(Kind.RANGE_FOR)
                        && outer.children().getFirst().point().equals(variable.point()))
                .findFirst();
        return loop.flatMap(found -> found.firstOperand())
                .map(range -> of(range).isActive() ? possibleFor(variable.type()) : Role.PASSIVE)
                .orElseGet(() -> variable.initialiser().map(this::of).orElse(Role.PASSIVE));
    }

    /** A library's {@code double} will stay one, even if the project's is what changes. */
    Role declared(Cursor declaration, SyntaxType type, Instance within) {
        Role role = ofType(type, within.isActive() && within.activates(declaration.textBeforeName()));
        return alias.isBuiltIn() && declaration.isInSystemHeader() && !within.isActive() ? Role.PASSIVE : role;
    }

    private boolean returnsActive(Call call) {
        if (call.isSupport()) {
            return false;
        }
        if (call.isMathematical()) {
            return anyActive(call.arguments());
        }
        if (call.callee().is(Kind.CONSTRUCTOR)) {
            return instanceOf(call).isActive();
        }
        if (deducesResult(call.callee())) {
            String id = call.callee().id();
            Activity inside = new Activity(alias, instanceOf(call), underWay);
            boolean active = underWay.add(id)
                    && call.callee().definition().stream()
                            .flatMap(Cursor::subtree)
                            .filter(statement -> statement.is(Kind.RETURN))
                            .anyMatch(statement -> inside.anyActive(statement.operands()));
            underWay.remove(id);
            return active;
        }
        return declared(call.callee(), call.callee().resultType(), instanceOf(call))
                .isActive();
    }

    static boolean deducesResult(Cursor function) {
        return function.resultType().isAuto() && !function.isInSystemHeader();
    }

    /** Which parameters of the callee's class and of its own template stand for the alias. */
    Instance instanceOf(Call call) {
        boolean isMember = !call.callee().is(Kind.FUNCTION)
                && call.callee().owner().flatMap(Cursor::template).isPresent();
        Instance ofClass = !isMember
                ? isLocalLambda(call) ? instance : Instance.NONE
                : call.callee().is(Kind.CONSTRUCTOR) ? constructed(call) : holderOf(call.object());
        if (call.template().isPresent() && isLocalLambda(call) && anyActive(call.arguments())) {
            return ofClass.and(new Instance(Set.of(Instance.NAMELESS), Set.of()));
        }
        String[] given = call.templateArguments();
        return call.template()
                .map(template -> ofClass.and(Instance.of(
                        template,
                        (position, name) -> position < given.length
                                ? isGiven(call, given[position])
                                : isDeduced(call, template, name))))
                .orElse(ofClass);
    }

    private static boolean isLocalLambda(Call call) {
        return call.callee()
                .owner()
                .flatMap(Cursor::owner)
                .filter(outer -> outer.kind().isFunction())
                .isPresent();
    }

    private Instance constructed(Call call) {
        SyntaxType type = call.expression().type();
        boolean copies = call.arguments().size() == 1 && of(call.arguments().getFirst()) == Role.HOLDER;
        return holder(type, ofType(type, instance.isActive()).isActive() || copies);
    }

    private boolean isGiven(Call call, String argument) {
        return Stream.of(argument.split("\\W+", -1))
                        .anyMatch(word -> instance.active().contains(word) || word.equals(alias.name()))
                || call.expression().firstOperand().map(Cursor::written).stream()
                        .flatMap(name -> name.children().stream())
                        .filter(child -> child.is(Kind.TYPE_NAME) && argument.contains(child.text()))
                        .anyMatch(child -> ofType(child.type(), instance.activates(child.text()))
                                .isActive());
    }

    private boolean isDeduced(Call call, Cursor template, String parameter) {
        List<Cursor> patterns = template.parameters();
        Pattern mention = Pattern.compile("\\b" + Pattern.quote(parameter) + "\\b");
        return !patterns.isEmpty()
                && IntStream.range(0, call.arguments().size())
                        .anyMatch(i -> of(call.arguments().get(i)).isActive()
                                && mention.matcher(patterns.get(Math.min(i, patterns.size() - 1))
                                                .type()
                                                .spelling())
                                        .find());
    }

    /** Without an object, the member is one of the class that is being walked. */
    private Instance holderOf(Optional<Cursor> object) {
        return object.map(Cursor::bare)
                .filter(each -> !each.is(Kind.THIS))
                .map(each -> holder(each.type(), of(each).isActive()))
                .orElse(instance);
    }

    Instance holder(SyntaxType given, boolean isActive) {
        SyntaxType type = given.withoutReference().expanded();
        if (type.element().isPresent()) {
            return holder(type.element().orElseThrow(), isActive);
        }
        List<SyntaxType> arguments = type.templateArguments();
        boolean isSpelt =
                arguments.stream().anyMatch(argument -> ofType(argument, false).isActive());
        return type.canonical()
                .withoutReference()
                .declaration()
                .flatMap(Cursor::template)
                .filter(_ -> isActive)
                .map(template -> Instance.of(
                        template,
                        (position, _) -> position < arguments.size()
                                && (isSpelt
                                                ? ofType(arguments.get(position), false)
                                                : possibleFor(arguments.get(position)))
                                        .isActive()))
                .orElse(Instance.NONE);
    }

    /** {@code parametersAreActive} says what a template's parameter in it stands for. */
    Role ofType(SyntaxType given, boolean parametersAreActive) {
        SyntaxType type = given.withoutReference();
        if (alias.names().test(type)) {
            return Role.VALUE;
        }
        if (type.alias().isPresent()) {
            return ofType(type.alias().orElseThrow().aliasedType(), parametersAreActive);
        }
        if (type.element().isPresent()) {
            return ofType(type.element().orElseThrow(), parametersAreActive).isActive() ? Role.POINTER : Role.PASSIVE;
        }
        if (type.isRecord()
                && type.templateArguments().stream()
                        .anyMatch(argument -> ofType(argument, false).isActive())) {
            return Role.HOLDER;
        }
        return parametersAreActive && (type.isOpaque() || type.isRecord()) ? possibleFor(type) : Role.PASSIVE;
    }

    /** What a type would be if all its numbers of the alias's kind were written as the alias. */
    Role possibleFor(SyntaxType given) {
        SyntaxType type = given.canonical().withoutReference();
        if (alias.isSameNumber().test(type)) {
            return Role.VALUE;
        }
        if (type.element().isPresent()) {
            return possibleFor(type.element().orElseThrow()).isActive() ? Role.POINTER : Role.PASSIVE;
        }
        return type.isRecord()
                        && type.templateArguments().stream()
                                .anyMatch(argument -> possibleFor(argument).isActive())
                ? Role.HOLDER
                : Role.PASSIVE;
    }

    /** Whether a struct of this type has values in its own bytes. */
    boolean embedsValue(SyntaxType type) {
        SyntaxType expanded = type.expanded();
        Instance within = holder(type, ofType(type, false) == Role.HOLDER);
        return expanded.isArray()
                ? embedsValue(expanded.element().orElseThrow())
                : type.fields().stream()
                        .anyMatch(field -> isValues(field.type(), within.activates(field.textBeforeName()))
                                && !(alias.isBuiltIn() && field.isInSystemHeader() && !within.isActive()));
    }

    /** Whether an object of this type is a value, or has some in its own bytes. */
    boolean isValues(SyntaxType type, boolean parametersAreActive) {
        SyntaxType expanded = type.expanded();
        return !type.isReference()
                && (ofType(type, parametersAreActive) == Role.VALUE
                        || (expanded.isArray()
                                ? isValues(expanded.element().orElseThrow(), parametersAreActive)
                                : embedsValue(type)));
    }

    /** Whether an expression is the address of such objects, even under casts to {@code void *} or {@code char *}. */
    boolean pointsAtValues(Cursor expression) {
        Cursor pointer = withoutPointerCasts(expression);
        SyntaxType type = pointer.type().withoutReference();
        return type.expanded()
                .element()
                .or(() -> type.canonical().element())
                .map(Activity::withoutArrays)
                .filter(element -> element.isFloating() ? of(pointer) == Role.POINTER : embedsValue(element))
                .isPresent();
    }

    static SyntaxType withoutArrays(SyntaxType type) {
        return type.canonical().isArray()
                ? withoutArrays(type.expanded()
                        .element()
                        .or(() -> type.canonical().element())
                        .orElseThrow())
                : type;
    }

    static Cursor withoutPointerCasts(Cursor expression) {
        Cursor bare = expression.bare();
        boolean hides = bare.kind().isCast()
                && bare.type()
                        .canonical()
                        .element()
                        .filter(element ->
                                element.isVoid() || element.spelling().endsWith("char"))
                        .isPresent();
        return hides ? bare.lastOperand().map(Activity::withoutPointerCasts).orElse(bare) : bare;
    }
}
