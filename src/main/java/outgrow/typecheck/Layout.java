package outgrow.typecheck;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import outgrow.llvm.SourceType;
import outgrow.llvm.SourceType.Kind;

/** A type as the runtime sees it. {@code kind} is an {@code enum type_kind} of runtime/typecheck/description.h. */
record Layout(String name, int kind, long bytes, List<Field> fields, long identity) {
    /** {@code count} elements; zero if there is no bound. */
    record Field(String name, long offset, long count, Layout layout) {}

    private static final int RAW = 0;
    private static final int RECORD = 9;
    private static final int WITH_GAPS = 10;
    private static final int OPEN_ENDED = 11;
    private static final Map<Kind, Integer> NUMBERS = Map.of(
            Kind.CHARACTER,
            1,
            Kind.SIGNED,
            2,
            Kind.UNSIGNED,
            3,
            Kind.ENUMERATION,
            4,
            Kind.LOGICAL,
            5,
            Kind.REAL,
            6,
            Kind.COMPLEX,
            7,
            Kind.POINTER,
            8,
            Kind.OCTET,
            12);

    static final Layout BYTE = new Layout("bytes", RAW, 1, List.of(), 0);

    /** A Fortran string is an array of characters. flang describes the storage of an EQUIVALENCE as small integers. */
    static Layout number(SourceType type) {
        Kind kind = type.kind();
        if (!NUMBERS.containsKey(kind) || type.name().equals("integer(kind=1)")) {
            return BYTE;
        }
        long bytes = kind == Kind.CHARACTER ? 1 : kind == Kind.POINTER ? Long.BYTES : type.bytes();
        String name = type.name().isEmpty() ? kind.name().toLowerCase(Locale.ROOT) : type.name();
        int number = NUMBERS.get(kind);
        return bytes == 0 ? BYTE : new Layout(name, number, bytes, List.of(), (number << 8) + bytes);
    }

    /** Its identity depends only on what every file that declares it sees. */
    static Layout record(String name, long bytes, List<Field> fields, boolean hasGaps) {
        long identity = name.hashCode() * 31L + bytes;
        for (Field field : fields) {
            for (long part : List.of(
                    (long) field.name().hashCode(),
                    field.offset(),
                    field.count(),
                    field.layout().identity())) {
                identity = Long.rotateLeft((identity + part) * 0x9e3779b97f4a7c15L, 29);
            }
        }
        boolean openEnded = !fields.isEmpty() && fields.getLast().count() == 0;
        return new Layout(
                name.isEmpty() ? "struct" : name,
                openEnded ? OPEN_ENDED : hasGaps ? WITH_GAPS : RECORD,
                bytes,
                fields,
                identity);
    }

    boolean isRecord() {
        return kind >= RECORD && kind <= OPEN_ENDED;
    }

    boolean hasGaps() {
        return kind == WITH_GAPS;
    }

    boolean isPointer() {
        return Objects.equals(kind, NUMBERS.get(Kind.POINTER));
    }
}
