package outgrow.clang;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A type as it is written, typedefs included. */
public final class SyntaxType {
    private static final int INVALID = 0;
    private static final int UNEXPOSED = 1;
    private static final int VOID = 2;
    private static final int BOOL = 3;
    private static final int LAST_INTEGER = 20;
    private static final int LAST_FLOATING = 23;
    private static final int POINTER = 101;
    private static final int REFERENCE = 103;
    private static final int TEMPORARY_REFERENCE = 104;
    private static final int RECORD = 105;
    private static final int ENUMERATION = 106;
    private static final int TYPEDEF = 107;
    private static final int AUTO = 118;
    private static final Set<Integer> ARRAYS = Set.of(112, 114, 115, 116);

    private final Unit unit;
    private final long[] raw;

    SyntaxType(Unit unit, long[] raw) {
        this.unit = unit;
        this.raw = raw;
    }

    /** Without const and volatile. */
    public String spelling() {
        return kind() == INVALID ? "" : Libclang.text("getTypeSpelling", (Object) derived("getUnqualifiedType").raw);
    }

    /** Without any typedef. */
    public SyntaxType canonical() {
        return derived("getCanonicalType");
    }

    public SyntaxType withoutReference() {
        return isReference() ? derived("getPointeeType") : this;
    }

    /** Of a pointer or an array. */
    public Optional<SyntaxType> element() {
        return kind() == POINTER
                ? Optional.of(derived("getPointeeType"))
                : isArray() ? Optional.of(derived("getArrayElementType")) : Optional.empty();
    }

    /** The typedef that it names. */
    public Optional<Cursor> alias() {
        return kind() == TYPEDEF ? declaration() : Optional.empty();
    }

    /** With the typedefs at its top replaced. */
    public SyntaxType expanded() {
        return alias().map(alias -> alias.aliasedType().expanded()).orElse(this);
    }

    public Optional<Cursor> declaration() {
        return Cursor.ifValid(unit, Libclang.struct(Libclang.CURSOR_WORDS, "getTypeDeclaration", (Object) raw));
    }

    /** Those that are values are invalid types. */
    public List<SyntaxType> templateArguments() {
        return IntStream.range(0, Libclang.integer("Type_getNumTemplateArguments", (Object) raw))
                .mapToObj(i -> new SyntaxType(
                        unit, Libclang.struct(Libclang.TRIPLE, "Type_getTemplateArgumentAsType", raw, i)))
                .toList();
    }

    public List<Cursor> fields() {
        return members("Type_visitFields");
    }

    public List<Cursor> methods() {
        return members("visitCXXMethods");
    }

    private List<Cursor> members(String visit) {
        return isRecord()
                ? Libclang.membersOf(visit, canonical().withoutReference().raw).stream()
                        .map(member -> new Cursor(unit, member, null))
                        .toList()
                : List.of();
    }

    /** Whether it stands for something else that libclang does not show, as a template's parameter does in an instance. */
    public boolean isOpaque() {
        return kind() == UNEXPOSED;
    }

    public boolean isAuto() {
        return kind() == AUTO
                || withoutReference().kind() == AUTO
                || element().filter(SyntaxType::isAuto).isPresent();
    }

    public boolean isReference() {
        return kind() == REFERENCE || kind() == TEMPORARY_REFERENCE;
    }

    /** Whether a callee could change what it is bound to. */
    public boolean isMutableReference() {
        return canonical().kind() == REFERENCE
                && !Libclang.test("isConstQualifiedType", (Object) canonical().withoutReference().raw);
    }

    public boolean isArray() {
        return ARRAYS.contains(kind());
    }

    // These look through typedefs and references.

    public boolean isVoid() {
        return plainKind() == VOID;
    }

    public boolean isBool() {
        return plainKind() == BOOL;
    }

    /** Or an enumeration. */
    public boolean isInteger() {
        return (plainKind() > BOOL && plainKind() <= LAST_INTEGER) || plainKind() == ENUMERATION;
    }

    public boolean isFloating() {
        return plainKind() > LAST_INTEGER && plainKind() <= LAST_FLOATING;
    }

    public boolean isRecord() {
        return plainKind() == RECORD;
    }

    public boolean isSameNumberAs(SyntaxType other) {
        return isFloating() && plainKind() == other.plainKind();
    }

    private int plainKind() {
        return canonical().withoutReference().kind();
    }

    private int kind() {
        return (int) raw[0];
    }

    private SyntaxType derived(String function) {
        return new SyntaxType(unit, Libclang.struct(Libclang.TRIPLE, function, (Object) raw));
    }
}
