package outgrow.profile;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which variable has an address. Freed memory counts as its last owner's, whose stale pages may still travel. */
final class AddressMap {
    private record Segment(long end, Variable variable) {}

    interface Visitor {
        void visit(Variable variable, long start, long end);
    }

    private final NavigableMap<Long, Segment> segments = new TreeMap<>();

    void put(long start, long end, Variable variable) {
        if (start < end) {
            splitAt(start);
            splitAt(end);
            segments.subMap(start, end).clear();
            segments.put(start, new Segment(end, variable));
        }
    }

    /** Null unless one variable has the whole range. */
    @Nullable
    Variable ownerOf(long start, long end) {
        Map.Entry<Long, Segment> entry = segments.floorEntry(start);
        return entry != null && start < end && end <= entry.getValue().end()
                ? entry.getValue().variable()
                : null;
    }

    /** Visits the parts of a range that belong to some variable. */
    void forEach(long start, long end, Visitor visitor) {
        Map.Entry<Long, Segment> entry = segments.floorEntry(start);
        if (entry == null || entry.getValue().end() <= start) {
            entry = segments.higherEntry(start);
        }
        while (entry != null && entry.getKey() < end) {
            Segment segment = entry.getValue();
            visitor.visit(segment.variable(), Math.max(start, entry.getKey()), Math.min(end, segment.end()));
            entry = segment.end() < end ? segments.higherEntry(entry.getKey()) : null;
        }
    }

    private void splitAt(long address) {
        Map.Entry<Long, Segment> entry = segments.lowerEntry(address);
        if (entry != null && entry.getValue().end() > address) {
            segments.put(address, entry.getValue());
            segments.put(entry.getKey(), new Segment(address, entry.getValue().variable()));
        }
    }
}
