package outgrow.compress;

import java.util.Arrays;
import java.util.stream.LongStream;

/** A box of a variable's indices. */
final class Slab {
    final long[] start;
    final long[] count;

    Slab(long[] start, long[] count) {
        this.start = start;
        this.count = count;
    }

    long elements() {
        return elementsOf(count);
    }

    static long elementsOf(long[] shape) {
        return LongStream.of(shape).reduce(1, Math::multiplyExact);
    }

    /** Whole rows or planes, in nearly equal parts of at most so many elements. */
    static long[] tileFor(long[] shape, long mostElements) {
        long[] tile = new long[shape.length];
        long room = Math.max(mostElements, 1);
        for (int i = shape.length - 1; i >= 0; i--) {
            long length = Math.max(shape[i], 1);
            tile[i] = Math.ceilDiv(length, Math.ceilDiv(length, room));
            room = tile[i] < length ? 1 : room / length;
        }
        return tile;
    }

    /** The tiles that cover a shape, in order. Those at its far edges are cut short. */
    static Iterable<Slab> covering(long[] shape, long[] tile) {
        long[] across = new long[shape.length];
        Arrays.setAll(across, i -> Math.ceilDiv(shape[i], tile[i]));
        return () -> LongStream.range(0, elementsOf(across))
                .mapToObj(index -> {
                    Slab slab = new Slab(new long[shape.length], new long[shape.length]);
                    long rest = index;
                    for (int i = shape.length - 1; i >= 0; i--) {
                        slab.start[i] = rest % across[i] * tile[i];
                        slab.count[i] = Math.min(tile[i], shape[i] - slab.start[i]);
                        rest /= across[i];
                    }
                    return slab;
                })
                .iterator();
    }
}
