package outgrow.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Which variable had an address at a time. Freed memory counts as its last owner's, whose stale pages may still travel. */
final class AddressMap {
    private record Tenancy(long since, Variable variable) {}

    private record Segment(long end, List<Tenancy> tenancies) {
        Variable at(long time) {
            int low = 0;
            for (int high = tenancies.size() - 1; low < high; ) {
                int middle = (low + high + 1) >>> 1;
                if (tenancies.get(middle).since() <= time) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            return tenancies.get(low).variable();
        }
    }

    interface Visitor {
        void visit(Variable variable, long start, long end);
    }

    private final NavigableMap<Long, Segment> segments = new TreeMap<>();

    /** In order of time. */
    void add(long start, long end, long time, Variable variable) {
        splitAt(start);
        splitAt(end);
        for (long next = start; next < end; ) {
            Segment segment = segments.get(next);
            if (segment == null) {
                Long following = segments.ceilingKey(next);
                segment = new Segment(following == null ? end : Math.min(following, end), new ArrayList<>());
                segments.put(next, segment);
            }
            if (segment.tenancies().isEmpty() || segment.tenancies().getLast().variable() != variable) {
                segment.tenancies().add(new Tenancy(time, variable));
            }
            next = segment.end();
        }
    }

    /** Visits the parts of a range that belong to some variable. */
    void forEach(long start, long end, long time, Visitor visitor) {
        Map.Entry<Long, Segment> entry = segments.floorEntry(start);
        if (entry == null || entry.getValue().end() <= start) {
            entry = segments.higherEntry(start);
        }
        while (entry != null && entry.getKey() < end) {
            Segment segment = entry.getValue();
            visitor.visit(segment.at(time), Math.max(start, entry.getKey()), Math.min(end, segment.end()));
            entry = segment.end() < end ? segments.higherEntry(entry.getKey()) : null;
        }
    }

    private void splitAt(long address) {
        Map.Entry<Long, Segment> entry = segments.lowerEntry(address);
        if (entry != null && entry.getValue().end() > address) {
            List<Tenancy> tenancies = entry.getValue().tenancies();
            segments.put(address, new Segment(entry.getValue().end(), new ArrayList<>(tenancies)));
            segments.put(entry.getKey(), new Segment(address, tenancies));
        }
    }
}
