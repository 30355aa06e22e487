package outgrow.compress;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Completes a chunk at an edge, which is stored whole. Repeating the last values costs the least, but along an unlimited
 * dimension the padding shows once the file grows, and so must be the fill value.
 */
final class Padding {
    private final long[] chunk;
    private final boolean[] unlimited;
    private final MemorySegment fillValue;

    Padding(Variable variable, long[] chunk) {
        this.chunk = chunk;
        this.unlimited = variable.unlimited();
        this.fillValue = variable.fillValue();
    }

    MemorySegment complete(MemorySegment values, long[] count, Arena arena) {
        if (Arrays.equals(count, chunk)) {
            return values;
        }
        MemorySegment whole = arena.allocate(Slab.elementsOf(chunk) * fillValue.byteSize(), Long.BYTES);
        spread(values, count, whole, 0);
        return whole;
    }

    private void spread(MemorySegment from, long[] count, MemorySegment to, int dimension) {
        if (from.byteSize() == to.byteSize()) {
            to.copyFrom(from);
            return;
        }
        long fromStep = from.byteSize() / count[dimension];
        long toStep = to.byteSize() / chunk[dimension];
        for (long i = 0; i < chunk[dimension]; i++) {
            MemorySegment part = from.asSlice(Math.min(i, count[dimension] - 1) * fromStep, fromStep);
            if (i >= count[dimension] && unlimited[dimension]) {
                Variable.fill(to.asSlice(i * toStep, toStep), fillValue);
            } else {
                spread(part, count, to.asSlice(i * toStep, toStep), dimension + 1);
            }
        }
    }
}
