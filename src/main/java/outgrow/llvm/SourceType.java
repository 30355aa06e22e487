package outgrow.llvm;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A type as the source declares it, without its typedefs and qualifiers. */
public final class SourceType {
    /** A base class has no name. */
    public record Member(String name, long offset, SourceType type) {}

    // Positions among a type's operands.
    private static final int NAME = 2;
    private static final int BASE = 5;
    private static final int ELEMENTS = 6;
    private static final int DATA_LOCATION = 11;

    private static final int EXTENT = 0;

    // DWARF's tags.
    private static final int ARRAY = 0x01;
    private static final int MEMBER = 0x0d;
    private static final int POINTER = 0x0f;
    private static final int INHERITANCE = 0x1c;
    private static final Set<Integer> REFERENCES = Set.of(0x10, 0x42);
    private static final Set<Integer> RECORDS = Set.of(0x02, 0x13, 0x17);
    private static final Set<Integer> ALIASES = Set.of(0x16, 0x26, 0x35, 0x37, 0x47);

    private static final int STATIC_MEMBER = 1 << 12;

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
        if (given != 0 || !isArray() || isDescriptor()) {
            return given;
        }
        // flang gives an array only its extents.
        return node.operand(ELEMENTS).stream()
                .flatMap(ranges -> ranges.operands().stream())
                .mapToLong(range -> Math.max(0, range.number(EXTENT).orElse(0)))
                .reduce(target().map(SourceType::bytes).orElse(0L), (a, b) -> a * b);
    }

    /** What a pointer or reference points to, or an array's element. */
    public Optional<SourceType> target() {
        return node.operand(BASE).flatMap(SourceType::of);
    }

    /** None unless it is a struct, class or union. */
    public List<Member> members() {
        return node.operand(ELEMENTS).filter(_ -> RECORDS.contains(node.tag())).stream()
                .flatMap(elements -> elements.operands().stream())
                .filter(element -> element.tag() == MEMBER || element.tag() == INHERITANCE)
                .filter(member -> (Llvm.integer("LLVMDITypeGetFlags", member.handle()) & STATIC_MEMBER) == 0)
                .flatMap(member -> new SourceType(member)
                                .target()
                                .map(type -> new Member(
                                        member.text(NAME),
                                        Llvm.call("LLVMDITypeGetOffsetInBits", member.handle()) / Byte.SIZE,
                                        type))
                                .stream())
                .toList();
    }
}
