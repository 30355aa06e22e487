package outgrow.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import outgrow.machine.Machine.Cache;
import outgrow.machine.Machine.Point;

/** Finds the caches in a latency curve, where each is a plateau. */
final class CacheLevels {
    /** A plateau rises by less than this when the size doubles, and the next is at least so much higher. */
    private static final double FLAT = 1.35;

    private static final double STEP = 1.8;
    /** A cache is seldom all ours, and is never used evenly. */
    private static final double AGREEMENT = 2;

    private record Found(long bytes, double nanoseconds) {}

    private CacheLevels() {}

    static List<Cache> compare(List<Point> latency, List<Topology.Level> reported) {
        List<Found> found = new ArrayList<>(find(latency));
        List<Cache> caches = new ArrayList<>();
        for (int i = 0; i < reported.size(); i++) {
            long bytes = reported.get(i).bytes();
            double limit = i + 1 < reported.size()
                    ? Math.sqrt((double) bytes * reported.get(i + 1).bytes())
                    : Double.MAX_VALUE;
            Optional<Found> match = found.isEmpty() || found.getFirst().bytes() > limit
                    ? Optional.empty()
                    : Optional.of(found.removeFirst());
            caches.add(new Cache(
                    "L" + reported.get(i).number(),
                    Optional.of(bytes),
                    match.map(Found::bytes),
                    match.map(Found::nanoseconds),
                    match.filter(level ->
                                    Math.abs(Math.log((double) level.bytes() / bytes)) <= Math.log(AGREEMENT) + 1e-9)
                            .isPresent()));
        }
        for (Found level : found) {
            caches.add(new Cache(
                    "L" + (caches.size() + 1),
                    Optional.empty(),
                    Optional.of(level.bytes()),
                    Optional.of(level.nanoseconds()),
                    false));
        }
        return caches;
    }

    /** A level ends where the latency has gone half the way to the next, on a logarithmic scale. The last plateau is memory. */
    private static List<Found> find(List<Point> curve) {
        double[] latencies = withoutSpikes(curve);
        List<Double> plateaus = plateausOf(curve, latencies);
        return IntStream.range(0, plateaus.size() - 1)
                .mapToObj(level -> {
                    double edge = Math.sqrt(plateaus.get(level) * plateaus.get(level + 1));
                    int last = (int) DoubleStream.of(latencies)
                                    .filter(latency -> latency <= edge)
                                    .count()
                            - 1;
                    return new Found(curve.get(last).bytes(), plateaus.get(level));
                })
                .toList();
    }

    /** Noise only adds time, and a larger set is never quicker. */
    private static double[] withoutSpikes(List<Point> curve) {
        double[] latencies =
                curve.stream().mapToDouble(point -> point.figure().best()).toArray();
        for (int i = latencies.length - 2; i >= 0; i--) {
            latencies[i] = Math.min(latencies[i], latencies[i + 1]);
        }
        return latencies;
    }

    private static List<Double> plateausOf(List<Point> curve, double[] latencies) {
        List<Double> plateaus = new ArrayList<>();
        for (int i = 0, doubled = 0; i < curve.size(); i++) {
            while (doubled < curve.size()
                    && curve.get(doubled).bytes() < 1.9 * curve.get(i).bytes()) {
                doubled++;
            }
            boolean flat = doubled < curve.size() && latencies[doubled] < FLAT * latencies[i];
            if (flat && (plateaus.isEmpty() || latencies[i] > STEP * plateaus.getLast())) {
                plateaus.add(latencies[(i + doubled) / 2]);
            }
        }
        return plateaus;
    }
}
