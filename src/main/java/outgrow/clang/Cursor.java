package outgrow.clang;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the syntax tree. It knows its parent only if it was reached from there. */
public final class Cursor {
    private static final int FIRST_INVALID = 70;
    private static final int LAST_INVALID = 73;
    private static final int FIRST_EXPRESSION = 100;
    private static final int FIRST_STATEMENT = 200;

    private final Unit unit;
    private final long[] raw;
    private final @Nullable Cursor parent;
    private @Nullable List<Cursor> children;
    private @Nullable Span span;

    Cursor(Unit unit, long[] raw, @Nullable Cursor parent) {
        this.unit = unit;
        this.raw = raw;
        this.parent = parent;
    }

    static Optional<Cursor> ifValid(Unit unit, long[] raw) {
        return (int) raw[0] >= FIRST_INVALID && (int) raw[0] <= LAST_INVALID
                ? Optional.empty()
                : Optional.of(new Cursor(unit, raw, null));
    }

    public Kind kind() {
        return Kind.of((int) raw[0]);
    }

    public boolean is(Kind kind) {
        return kind() == kind;
    }

    public boolean isExpression() {
        return (int) raw[0] >= FIRST_EXPRESSION && (int) raw[0] < FIRST_STATEMENT;
    }

    public Optional<Cursor> parent() {
        return Optional.ofNullable(parent);
    }

    /** The nearest first. */
    public Stream<Cursor> ancestors() {
        return Stream.iterate(parent(), Optional::isPresent, each -> each.flatMap(Cursor::parent))
                .map(Optional::orElseThrow);
    }

    /** The nearest ancestor that the source shows. */
    public Optional<Cursor> writtenParent() {
        return ancestors().filter(each -> !each.is(Kind.IMPLICIT)).findFirst();
    }

    public List<Cursor> children() {
        if (children == null) {
            children = Libclang.childrenOf(raw).stream()
                    .map(child -> new Cursor(unit, child, this))
                    .toList();
        }
        return children;
    }

    /** It and all below it, in the order of the source. */
    public Stream<Cursor> subtree() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(Cursor::subtree));
    }

    public List<Cursor> operands() {
        return children().stream().filter(Cursor::isExpression).toList();
    }

    public Optional<Cursor> firstOperand() {
        return operands().stream().findFirst();
    }

    public Optional<Cursor> lastOperand() {
        return operands().stream().reduce((_, later) -> later);
    }

    /** Without implicit conversions. */
    public Cursor written() {
        return is(Kind.IMPLICIT) && operands().size() == 1
                ? operands().getFirst().written()
                : this;
    }

    /** Without parentheses either. */
    public Cursor bare() {
        Cursor inner = written();
        return inner.is(Kind.PARENTHESES) && inner.operands().size() == 1
                ? inner.operands().getFirst().bare()
                : inner;
    }

    /** Of a call, without those that it leaves to their defaults. An operator's object is the first. */
    public List<Cursor> arguments() {
        return IntStream.range(0, Libclang.integer("Cursor_getNumArguments", (Object) raw))
                .mapToObj(i -> Libclang.struct(Libclang.CURSOR_WORDS, "Cursor_getArgument", raw, i))
                .flatMap(argument -> children().stream()
                        .filter(child -> child.raw[2] == argument[2])
                        .limit(1))
                .toList();
    }

    /** Of a function or a template of one. */
    public List<Cursor> parameters() {
        int count = Libclang.integer("Cursor_getNumArguments", (Object) raw);
        return count < 0
                ? children().stream().filter(child -> child.is(Kind.PARAMETER)).toList()
                : IntStream.range(0, count)
                        .mapToObj(i -> new Cursor(
                                unit, Libclang.struct(Libclang.CURSOR_WORDS, "Cursor_getArgument", raw, i), this))
                        .toList();
    }

    public String name() {
        return Libclang.text("getCursorSpelling", (Object) raw);
    }

    /** With its namespaces and classes, except those that have no name. */
    public String qualifiedName() {
        String outer = owner().filter(
                        owner -> !owner.is(Kind.UNIT) && !owner.kind().isFunction())
                .map(Cursor::qualifiedName)
                .orElse("");
        return name().isEmpty() || name().startsWith("(") ? outer : outer.isEmpty() ? name() : outer + "::" + name();
    }

    /** Of a declaration. It is the same in all units. */
    public String id() {
        return Libclang.text("getCursorUSR", (Object) raw);
    }

    /** Of a unary or binary operator. */
    public String operator() {
        String arity = is(Kind.UNARY) ? "Unary" : "Binary";
        return Libclang.text(
                "get" + arity + "OperatorKindSpelling",
                Libclang.integer("getCursor" + arity + "OperatorKind", (Object) raw));
    }

    public SyntaxType type() {
        return typeFrom("getCursorType");
    }

    public SyntaxType resultType() {
        return typeFrom("getCursorResultType");
    }

    public SyntaxType aliasedType() {
        return typeFrom("getTypedefDeclUnderlyingType");
    }

    public Optional<Cursor> referenced() {
        return related("getCursorReferenced");
    }

    public Optional<Cursor> definition() {
        return related("getCursorDefinition");
    }

    /** The scope that declares it. */
    public Optional<Cursor> owner() {
        return related("getCursorSemanticParent");
    }

    /** What it is an instance of. */
    public Optional<Cursor> template() {
        return related("getSpecializedCursorTemplate");
    }

    public Optional<Cursor> initialiser() {
        return related("Cursor_getVarDeclInitializer")
                .map(found -> children().stream()
                        .filter(child -> child.raw[2] == found.raw[2])
                        .findFirst()
                        .orElse(found));
    }

    public boolean isDefinition() {
        return Libclang.test("isCursorDefinition", (Object) raw);
    }

    public boolean isVariadic() {
        return Libclang.test("Cursor_isVariadic", (Object) raw);
    }

    public boolean isVirtual() {
        return Libclang.test("CXXMethod_isVirtual", (Object) raw);
    }

    /** Of a struct or union: whether its members belong to the scope around it. */
    public boolean isAnonymousRecord() {
        return Libclang.test("Cursor_isAnonymousRecordDecl", (Object) raw);
    }

    public boolean isInSystemHeader() {
        return Libclang.test("Location_isInSystemHeader", (Object) location());
    }

    /** Where a declaration has its name. */
    public Span point() {
        return unit.pointAt(location());
    }

    public Span span() {
        if (span == null) {
            Object range = Libclang.struct(Libclang.TRIPLE, "getCursorExtent", (Object) raw);
            Span start = unit.pointAt(Libclang.struct(Libclang.TRIPLE, "getRangeStart", range));
            Span end = unit.pointAt(Libclang.struct(Libclang.TRIPLE, "getRangeEnd", range));
            span = end.file().equals(start.file()) && end.start() >= start.start()
                    ? start.part(start.start(), end.start())
                    : start;
        }
        return span;
    }

    /** With a character for each byte. */
    public String text() {
        return unit.textOf(span());
    }

    /** Of a declaration: what precedes its name. */
    public String textBeforeName() {
        return unit.textOf(span().part(span().start(), point().start()));
    }

    private long[] location() {
        return Libclang.struct(Libclang.TRIPLE, "getCursorLocation", (Object) raw);
    }

    private SyntaxType typeFrom(String function) {
        return new SyntaxType(unit, Libclang.struct(Libclang.TRIPLE, function, (Object) raw));
    }

    private Optional<Cursor> related(String function) {
        return ifValid(unit, Libclang.struct(Libclang.CURSOR_WORDS, function, (Object) raw));
    }
}
