package outgrow.analysis;

import java.util.List;

/** Floating-point operations, accesses to array elements, and the bytes that those move to or from memory. */
public record Work(long flops, long loads, long stores, long bytes) {
    public static final Work NONE = new Work(0, 0, 0, 0);

    public List<Long> counts() {
        return List.of(flops, loads, stores, bytes);
    }

    public long operations() {
        return flops + loads + stores;
    }

    Work plus(Work other) {
        return new Work(flops + other.flops, loads + other.loads, stores + other.stores, bytes + other.bytes);
    }

    Work times(long factor) {
        return new Work(flops * factor, loads * factor, stores * factor, bytes * factor);
    }
}
