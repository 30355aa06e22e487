package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import outgrow.diagnostics.Failure;

/** The error-bounded codec with one struct outgrow_codec_settings, for values of one type. Any thread may use it. */
record Codec(Native library, ElementType type, MemorySegment settings) {
    // As in runtime/codec/bounded/outgrow_codec.h.
    static final long SETTINGS_BYTES = 104;
    private static final long ABS = 0;
    private static final long RANGE = 24;
    private static final long QUANTITY_BYTES = 40;
    private static final long METHOD = 40;
    static final int MAX_RANK = 5;

    /** {@code largestError} is in stored units. */
    record Compressed(MemorySegment bytes, double largestError, double seconds, double decodingSeconds) {}

    boolean usesRange() {
        return settings.get(JAVA_DOUBLE, RANGE) > 0;
    }

    /** With an absolute tolerance in place of {@code range}, for a variable whose values span this much. */
    Codec forSpan(double span) {
        double given = settings.get(JAVA_DOUBLE, ABS);
        double tolerance = Math.min(settings.get(JAVA_DOUBLE, RANGE) * span, given > 0 ? given : Double.MAX_VALUE);
        Codec copy = copy();
        copy.settings.set(JAVA_DOUBLE, RANGE, 0);
        copy.settings.set(JAVA_DOUBLE, ABS, tolerance);
        return tolerance > 0 ? copy : withOnly(0, settings.get(JAVA_INT, METHOD));
    }

    /** It keeps the special values. */
    Codec withOnly(double abs, int method) {
        Codec copy = copy();
        copy.settings.asSlice(0, QUANTITY_BYTES).fill((byte) 0);
        copy.settings.set(JAVA_DOUBLE, ABS, abs);
        copy.settings.set(JAVA_INT, METHOD, method);
        return copy;
    }

    /** From the least to the greatest value that is not special; zero if there is none. */
    double spanOf(Variable variable) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment extremes =
                    arena.allocateFrom(JAVA_DOUBLE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
            for (Slab slab : variable.slabs()) {
                try (Arena forSlab = Arena.ofConfined()) {
                    check("outgrow_codec_widen", array(slab.count), settings, variable.read(slab, forSlab), extremes);
                }
            }
            return Math.clamp(
                    extremes.getAtIndex(JAVA_DOUBLE, 1) - extremes.getAtIndex(JAVA_DOUBLE, 0), 0, Double.MAX_VALUE);
        }
    }

    /** Also decodes the result, to see how far the values have moved. */
    Compressed compress(MemorySegment values, long[] shape, Arena arena) {
        MemorySegment bytes = arena.allocate(library.word("outgrow_codec_most_bytes", array(shape)));
        MemorySegment decoded = arena.allocate(values.byteSize(), Long.BYTES);
        long[] size = {0};
        long start = System.nanoTime();
        check("outgrow_codec_compress", array(shape), settings, values, bytes, size);
        long middle = System.nanoTime();
        check("outgrow_codec_decompress", bytes, size[0], decoded, decoded.byteSize());
        long end = System.nanoTime();
        double error = type.largestDifference(values, decoded, Slab.elementsOf(shape));
        return new Compressed(bytes.asSlice(0, size[0]), error, (middle - start) / 1e9, (end - middle) / 1e9);
    }

    void round(MemorySegment values, long[] shape) {
        check("outgrow_codec_round", array(shape), settings, values);
    }

    private Codec copy() {
        return new Codec(
                library,
                type,
                Arena.ofAuto().allocate(SETTINGS_BYTES, Long.BYTES).copyFrom(settings));
    }

    /** A struct outgrow_codec_array. Further dimensions join the first. */
    private long[] array(long[] shape) {
        int joined = Math.max(shape.length - MAX_RANK, 0);
        long[] array = new long[1 + MAX_RANK];
        array[0] = type.inCodec() | (long) (shape.length - joined) << Integer.SIZE;
        System.arraycopy(shape, joined, array, 1, shape.length - joined);
        array[1] *= Slab.elementsOf(Arrays.copyOf(shape, joined));
        return array;
    }

    private void check(String function, Object... arguments) {
        int status = library.call(function, arguments);
        if (status != 0) {
            throw Failure.of(
                    "the codec failed: " + library.text("outgrow_codec_explain", status),
                    "Change the rule, or use fewer --threads if memory is short.");
        }
    }
}
