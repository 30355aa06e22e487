package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** The numeric types, in the order in which the codec numbers them. */
enum ElementType {
    FLOAT(5, 4),
    DOUBLE(6, 8),
    INT8(1, 1),
    UINT8(7, 1),
    INT16(3, 2),
    UINT16(8, 2),
    INT32(4, 4),
    UINT32(9, 4),
    INT64(10, 8),
    UINT64(11, 8);

    final int inNetcdf;
    final int bytes;

    ElementType(int inNetcdf, int bytes) {
        this.inNetcdf = inNetcdf;
        this.bytes = bytes;
    }

    static Optional<ElementType> ofNetcdf(int type) {
        return Stream.of(values()).filter(each -> each.inNetcdf == type).findFirst();
    }

    static ElementType named(String name) {
        return Stream.of(values())
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Failure.misuse(
                        "'" + name + "' is not a type",
                        "Give float, double, or one of int8 and uint8 to int64 and uint64."));
    }

    int inCodec() {
        return List.of(values()).indexOf(this);
    }

    boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    double get(MemorySegment values, long index) {
        return switch (this) {
            case FLOAT -> values.getAtIndex(JAVA_FLOAT, index);
            case DOUBLE -> values.getAtIndex(JAVA_DOUBLE, index);
            case INT8 -> values.getAtIndex(JAVA_BYTE, index);
            case UINT8 -> Byte.toUnsignedInt(values.getAtIndex(JAVA_BYTE, index));
            case INT16 -> values.getAtIndex(JAVA_SHORT, index);
            case UINT16 -> Short.toUnsignedInt(values.getAtIndex(JAVA_SHORT, index));
            case INT32 -> values.getAtIndex(JAVA_INT, index);
            case UINT32 -> (double) Integer.toUnsignedLong(values.getAtIndex(JAVA_INT, index));
            case INT64, UINT64 -> (double) values.getAtIndex(JAVA_LONG, index);
        };
    }

    String format(MemorySegment values, long index) {
        return switch (this) {
            case FLOAT -> Float.toString(values.getAtIndex(JAVA_FLOAT, index));
            case DOUBLE -> Double.toString(values.getAtIndex(JAVA_DOUBLE, index));
            case INT64 -> Long.toString(values.getAtIndex(JAVA_LONG, index));
            case UINT64 -> Long.toUnsignedString(values.getAtIndex(JAVA_LONG, index));
            default -> Long.toString((long) get(values, index));
        };
    }

    /** NaNs and infinities come back as they were, and count for nothing. */
    double largestDifference(MemorySegment one, MemorySegment other, long count) {
        double largest = 0;
        for (long i = 0; i < count; i++) {
            double difference = Math.abs(get(one, i) - get(other, i));
            largest = difference > largest ? difference : largest;
        }
        return largest;
    }
}
