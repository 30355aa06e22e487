package outgrow.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type as the source declares it, without its typedefs and qualifiers. */
public final class SourceType {
    /** A base class has no name. A bit field's type may be larger than it is, and a virtual base has no fixed offset. The alignment is zero unless it is stated. */
    public record Member(String name, long offset, SourceType type, int fieldBits, boolean isVirtual, int alignment) {}

    public enum Kind {
        CHARACTER,
        OCTET,
        SIGNED,
        UNSIGNED,
        ENUMERATION,
        LOGICAL,
        REAL,
        COMPLEX,
        POINTER,
        RECORD,
        OTHER
    }

    private static final Pattern ENCODING = Pattern.compile("encoding: DW_ATE_(\\w+)");

    // Positions among a type's operands.
    private static final int NAME = 2;
    private static final int BASE = 5;
    private static final int ELEMENTS = 6;
    private static final int DATA_LOCATION = 11;

    private static final int SIGNATURE = 5;
    private static final int EXTENT = 0;

    // DWARF's tags.
    private static final int ARRAY = 0x01;
    private static final int ENUMERATION = 0x04;
    private static final int MEMBER = 0x0d;
    private static final int POINTER = 0x0f;
    private static final int STRING = 0x12;
    private static final int STRUCT = 0x13;
    private static final int INHERITANCE = 0x1c;
    private static final int BASIC = 0x24;
    private static final Set<Integer> REFERENCES = Set.of(0x10, 0x42);
    private static final Set<Integer> RECORDS = Set.of(0x02, 0x13, 0x17);
    private static final Set<Integer> ALIASES = Set.of(0x16, 0x26, 0x35, 0x37, 0x47);

    private static final int VIRTUAL = 1 << 5;
    private static final int STATIC_MEMBER = 1 << 12;
    private static final int BIT_FIELD = 1 << 19;

    private final Metadata node;

    private SourceType(Metadata node) {
        this.node = node;
    }

    /** Empty for {@code void}. */
    static Optional<SourceType> of(Metadata node) {
        return ALIASES.contains(node.tag())
                ? node.operand(BASE).flatMap(SourceType::of)
                : Optional.of(new SourceType(node));
    }

    /** Of a function's type. */
    static Optional<SourceType> resultOf(Metadata function) {
        return function.operand(SIGNATURE).flatMap(types -> types.operand(0)).flatMap(SourceType::of);
    }

    /** Empty for a struct that has none. */
    public String name() {
        return node.text(NAME);
    }

    public Kind kind() {
        return switch (node.tag()) {
            case BASIC -> basicKind();
            case STRING -> Kind.CHARACTER;
            case ENUMERATION -> name().equals("byte") ? Kind.OCTET : Kind.ENUMERATION;
            default ->
                isPointer() || isReference() ? Kind.POINTER : RECORDS.contains(node.tag()) ? Kind.RECORD : Kind.OTHER;
        };
    }

    private Kind basicKind() {
        Matcher encoding = ENCODING.matcher(node.printed());
        return switch (encoding.find() ? encoding.group(1) : "") {
            case "signed", "signed_char" -> name().equals("char") ? Kind.CHARACTER : Kind.SIGNED;
            case "unsigned_char" -> name().equals("char") ? Kind.CHARACTER : Kind.OCTET;
            case "unsigned", "UTF" -> Kind.UNSIGNED;
            case "boolean" -> Kind.LOGICAL;
            case "float" -> Kind.REAL;
            case "complex_float" -> Kind.COMPLEX;
            default -> Kind.OTHER;
        };
    }

    /** What it is an array of, through all dimensions; or else itself. A descriptor is not its elements. */
    public SourceType element() {
        return isArray() && !isDescriptor() ? target().map(SourceType::element).orElse(this) : this;
    }

    public boolean isPointer() {
        return node.tag() == POINTER;
    }

    public boolean isReference() {
        return REFERENCES.contains(node.tag());
    }

    public boolean isArray() {
        return node.tag() == ARRAY;
    }

    /** Whether it is a Fortran array whose variable holds only the address and bounds of its elements. */
    public boolean isDescriptor() {
        return isArray() && node.operand(DATA_LOCATION).isPresent();
    }

    /** Zero if it is not fixed. */
    public long bytes() {
        long given = Llvm.call("LLVMDITypeGetSizeInBits", node.handle()) / Byte.SIZE;
        if (node.tag() == STRUCT) {
            return withTailPadding(given);
        }
        if (given != 0 || !isArray() || isDescriptor()) {
            return given;
        }
        // flang gives an array only its extents.
        return node.operand(ELEMENTS).stream()
                .flatMap(ranges -> ranges.operands().stream())
                .mapToLong(range -> Math.max(0, range.number(EXTENT).orElse(0)))
                .reduce(target().map(SourceType::bytes).orElse(0L), (a, b) -> a * b);
    }

    /** flang leaves it out of a type's size, and it alone states every member's alignment. */
    private long withTailPadding(long given) {
        List<Member> members = members();
        if (members.isEmpty() || members.stream().anyMatch(member -> member.alignment() == 0)) {
            return given;
        }
        long unit = members.stream().mapToInt(Member::alignment).max().orElseThrow();
        return Math.ceilDiv(
                        Math.max(
                                given,
                                members.getLast().offset()
                                        + members.getLast().type().bytes()),
                        unit)
                * unit;
    }

    /** What a pointer or reference points to, or an array's element. */
    public Optional<SourceType> target() {
        return node.operand(BASE).flatMap(SourceType::of);
    }

    /** None unless it is a struct, class or union. */
    public List<Member> members() {
        List<Member> stated = node.operand(ELEMENTS).filter(_ -> RECORDS.contains(node.tag())).stream()
                .flatMap(elements -> elements.operands().stream())
                .filter(element -> element.tag() == MEMBER || element.tag() == INHERITANCE)
                .flatMap(member -> memberOf(member).stream())
                .toList();
        if (node.tag() != STRUCT || stated.stream().anyMatch(member -> member.alignment() == 0)) {
            return stated;
        }
        // flang's offsets lack the padding at the end of earlier members.
        List<Member> placed = new ArrayList<>();
        long end = 0;
        for (Member member : stated) {
            long offset = Math.max(member.offset(), Math.ceilDiv(end, member.alignment()) * member.alignment());
            placed.add(new Member(
                    member.name(), offset, member.type(), member.fieldBits(), member.isVirtual(), member.alignment()));
            end = offset + member.type().bytes();
        }
        return placed;
    }

    private static Optional<Member> memberOf(Metadata member) {
        int flags = Llvm.integer("LLVMDITypeGetFlags", member.handle());
        long bit = Llvm.call("LLVMDITypeGetOffsetInBits", member.handle());
        long fieldBits =
                (flags & BIT_FIELD) == 0 ? 0 : bit % Byte.SIZE + Llvm.call("LLVMDITypeGetSizeInBits", member.handle());
        return new SourceType(member)
                .target()
                .filter(_ -> (flags & STATIC_MEMBER) == 0)
                .map(type -> new Member(
                        member.text(NAME),
                        bit / Byte.SIZE,
                        type,
                        (int) fieldBits,
                        (flags & VIRTUAL) != 0,
                        Llvm.integer("LLVMDITypeGetAlignInBits", member.handle()) / Byte.SIZE));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SourceType that && node.equals(that.node);
    }

    @Override
    public int hashCode() {
        return node.hashCode();
    }
}
