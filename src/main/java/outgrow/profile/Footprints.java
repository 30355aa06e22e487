package outgrow.profile;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.Strand;

/**
 * What the loops need, as opposed to what was sent: the bytes that each touches, and among them those that a rank reads for the
 * first time since another has written them. A few runs of each loop were recorded, and the last two stand for all.
 */
final class Footprints {
    private static final int MOST_TOUCHES = 3_000_000;

    record Key(Location location, Variable variable) {}

    /** In bytes, for all threads. */
    static final class Volume {
        double read;
        double written;
        final Map<Ledger.Route, Double> halos = new HashMap<>();

        /** The ranks' parts lie closer together than a footprint can tell, so the halos are not known. */
        boolean interleaved;

        double remote() {
            return halos.values().stream().mapToDouble(Double::doubleValue).sum();
        }

        double local() {
            return Math.max(read + written - remote(), 0);
        }

        private void add(Volume other, double factor) {
            read += factor * other.read;
            written += factor * other.written;
            interleaved |= other.interleaved;
            other.halos.forEach((route, bytes) -> halos.merge(route, factor * bytes, Double::sum));
        }
    }

    private record Touch(
            long meeting, boolean writes, int rank, Location location, int run, long time, long start, long end) {}

    /** Bytes that {@code writer} wrote after a meeting, and the ranks that have them. */
    private record Span(long end, int writer, long meeting, BitSet holders) {}

    private final Lines lines;
    private final List<Touch> touches = new ArrayList<>();
    private final NavigableMap<Long, Span> spans = new TreeMap<>();
    private final Map<Location, NavigableMap<Integer, Map<Variable, Volume>>> runs = new HashMap<>();

    Footprints(Lines lines) {
        this.lines = lines;
    }

    void read(Strand record) {
        if (record.kind == Kind.TOUCH && touches.size() < MOST_TOUCHES) {
            touches.add(new Touch(
                    record.meeting,
                    record.detail != 0,
                    record.rank(),
                    lines.of(record, record.site),
                    record.count,
                    record.time,
                    record.first,
                    record.second));
        }
    }

    /** Empty if there were too many pieces to follow. */
    Map<Key, Volume> volumes(Variables variables, Usage usage) {
        Map<Key, Volume> volumes = new HashMap<>();
        if (touches.size() == MOST_TOUCHES) {
            return volumes;
        }
        // Without a race, nothing is read between the same two barriers in which another rank writes it.
        touches.sort(comparingLong(Touch::meeting).thenComparing(Touch::writes));
        for (Touch touch : touches) {
            Map<Variable, Volume> run = runs.computeIfAbsent(touch.location(), _ -> new TreeMap<>())
                    .computeIfAbsent(touch.run(), _ -> new HashMap<>());
            variables
                    .mapOf(0)
                    .forEach(
                            touch.start(),
                            touch.end(),
                            touch.time(),
                            (variable, start, end) ->
                                    play(touch, run.computeIfAbsent(variable, _ -> new Volume()), start, end));
        }
        runs.forEach((location, recorded) -> {
            Usage.Site site = usage.sites.get(location);
            double all = site == null ? 0 : LongStream.of(site.runs).max().orElse(0);
            List<Map<Variable, Volume>> latest =
                    recorded.descendingMap().values().stream().limit(2).toList();
            latest.forEach(run -> run.forEach(
                    (variable, volume) -> volumes.computeIfAbsent(new Key(location, variable), _ -> new Volume())
                            .add(volume, all / latest.size())));
        });
        volumes.values().stream().filter(volume -> volume.interleaved).forEach(volume -> volume.halos.clear());
        return volumes;
    }

    private void play(Touch touch, Volume volume, long start, long end) {
        splitAt(start);
        splitAt(end);
        Map<Long, Span> within = spans.subMap(start, end);
        if (touch.writes()) {
            volume.written += end - start;
            volume.interleaved |= within.values().stream()
                    .anyMatch(span -> span.meeting() == touch.meeting() && span.writer() != touch.rank());
            within.clear();
            spans.put(start, new Span(end, touch.rank(), touch.meeting(), new BitSet()));
            return;
        }
        volume.read += end - start;
        within.forEach((from, span) -> {
            if (span.writer() != touch.rank() && !span.holders().get(touch.rank())) {
                span.holders().set(touch.rank());
                volume.halos.merge(
                        new Ledger.Route(span.writer(), touch.rank()), (double) (span.end() - from), Double::sum);
            }
        });
    }

    private void splitAt(long address) {
        Map.Entry<Long, Span> entry = spans.lowerEntry(address);
        if (entry != null && entry.getValue().end() > address) {
            Span span = entry.getValue();
            spans.put(address, new Span(span.end(), span.writer(), span.meeting(), (BitSet)
                    span.holders().clone()));
            spans.put(entry.getKey(), new Span(address, span.writer(), span.meeting(), span.holders()));
        }
    }
}
