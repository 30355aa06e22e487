package outgrow.profile;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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

    private record Touch(long meeting, boolean writes, int rank, Loop loop, Volume volume, long start, long end) {}

    /** Bytes that a loop wrote on one rank, and the meeting after which each other rank has read them since. */
    private record Span(long end, Touch write, Map<Integer, Long> readAt) {}

    /** One copy of a loop's code. A line has several if it was inlined. */
    private static final class Loop {
        final Location location;
        final NavigableMap<Integer, Map<Variable, Volume>> recorded = new TreeMap<>();

        /** For each series of runs that were not recorded, the meetings before its first and its last. */
        final NavigableMap<Long, Long> unrecorded = new TreeMap<>();

        int runs;
        private boolean inSeries;

        Loop(Location location) {
            this.location = location;
        }

        /** As runtime/openmp/loop_trace.c chooses them. */
        void noteRun(int run, long meeting) {
            boolean isRecorded = run < 4 || Integer.bitCount(run & ~1) == 1;
            if (!isRecorded) {
                unrecorded.put(inSeries ? unrecorded.lastKey() : meeting, meeting);
            }
            inSeries = !isRecorded;
        }

        boolean ranUnrecorded(long from, long before) {
            Map.Entry<Long, Long> series = unrecorded.lowerEntry(before);
            return series != null && series.getValue() >= from;
        }
    }

    private final Lines lines;
    private final Variables variables;
    private final Map<Long, Loop> loops = new HashMap<>();
    private final List<Touch> touches = new ArrayList<>();
    private final NavigableMap<Long, Span> spans = new TreeMap<>();

    Footprints(Lines lines, Variables variables) {
        this.lines = lines;
        this.variables = variables;
    }

    void read(Strand record, int thread) {
        if (record.kind == Kind.LOOP && thread == 0) {
            loopOf(record).runs++;
            loopOf(record).noteRun(record.count, record.meeting);
        } else if (record.kind == Kind.TOUCH && !hasTooManyPieces()) {
            Loop loop = loopOf(record);
            Map<Variable, Volume> run = loop.recorded.computeIfAbsent(record.count, _ -> new HashMap<>());
            variables
                    .mapOf(0)
                    .forEach(
                            record.first,
                            record.second,
                            (variable, start, end) -> touches.add(new Touch(
                                    record.meeting,
                                    record.detail != 0,
                                    record.rank(),
                                    loop,
                                    run.computeIfAbsent(variable, _ -> new Volume()),
                                    start,
                                    end)));
        }
    }

    boolean hasTooManyPieces() {
        return touches.size() >= MOST_TOUCHES;
    }

    /** Empty if there were too many pieces to follow. */
    Map<Key, Volume> volumes() {
        Map<Key, Volume> volumes = new HashMap<>();
        if (hasTooManyPieces()) {
            return volumes;
        }
        // Without a race, nothing is read between the same two barriers in which another rank writes it.
        touches.sort(comparingLong(Touch::meeting).thenComparing(Touch::writes));
        touches.forEach(this::play);
        for (Loop loop : loops.values()) {
            List<Map<Variable, Volume>> latest =
                    loop.recorded.descendingMap().values().stream().limit(2).toList();
            latest.forEach(run -> run.forEach(
                    (variable, volume) -> volumes.computeIfAbsent(new Key(loop.location, variable), _ -> new Volume())
                            .add(volume, (double) loop.runs / latest.size())));
        }
        volumes.values().stream().filter(volume -> volume.interleaved).forEach(volume -> volume.halos.clear());
        return volumes;
    }

    private Loop loopOf(Strand record) {
        return loops.computeIfAbsent(record.site, site -> new Loop(lines.of(record, site)));
    }

    private void play(Touch touch) {
        splitAt(touch.start());
        splitAt(touch.end());
        Map<Long, Span> covered = spans.subMap(touch.start(), touch.end());
        Volume volume = touch.volume();
        if (touch.writes()) {
            volume.written += touch.end() - touch.start();
            volume.interleaved |= covered.values().stream()
                    .map(Span::write)
                    .anyMatch(other -> other.meeting() == touch.meeting() && other.rank() != touch.rank());
            covered.clear();
            spans.put(touch.start(), new Span(touch.end(), touch, new HashMap<>(0)));
            return;
        }
        volume.read += touch.end() - touch.start();
        covered.forEach((from, span) -> {
            if (span.write().rank() != touch.rank()) {
                Long before = span.readAt().put(touch.rank(), touch.meeting());
                if (before == null || span.write().loop().ranUnrecorded(before, touch.meeting())) {
                    volume.halos.merge(
                            new Ledger.Route(span.write().rank(), touch.rank()),
                            (double) (span.end() - from),
                            Double::sum);
                }
            }
        });
    }

    private void splitAt(long address) {
        Map.Entry<Long, Span> entry = spans.lowerEntry(address);
        if (entry != null && entry.getValue().end() > address) {
            Span span = entry.getValue();
            spans.put(address, new Span(span.end(), span.write(), new HashMap<>(span.readAt())));
            spans.put(entry.getKey(), new Span(address, span.write(), span.readAt()));
        }
    }
}
