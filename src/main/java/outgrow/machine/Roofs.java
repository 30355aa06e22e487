package outgrow.machine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import outgrow.machine.Machine.Point;
import outgrow.machine.Machine.Roof;

/** The empirical roofline of a whole node. */
final class Roofs {
    private Roofs() {}

    static Machine.Roofline of(List<Machine.Peak> peaks, List<Point> reading, List<Topology.Level> caches) {
        List<Machine.Peak> doubles =
                peaks.stream().filter(peak -> peak.precision().equals("double")).toList();
        double vector = doubles.stream()
                .skip(1)
                .mapToDouble(peak -> peak.allCores().best())
                .max()
                .orElseThrow();
        List<Roof> sloped = new ArrayList<>();
        long below = 0;
        for (Topology.Level cache : caches) {
            long share = cache.bytes() / cache.sharers();
            bandwidthWithin(reading, below, below + share)
                    .ifPresent(height -> sloped.add(new Roof("L" + cache.number(), height)));
            below += share;
        }
        sloped.add(new Roof(
                "DRAM",
                bandwidthWithin(reading, reading.getLast().bytes() / 2, Long.MAX_VALUE)
                        .orElse(reading.getLast().figure().best())));
        return new Machine.Roofline(
                List.of(new Roof("scalar", doubles.getFirst().allCores().best()), new Roof("vector", vector)), sloped);
    }

    /** The second highest, since the highest may still gain from the level before. */
    private static Optional<Double> bandwidthWithin(List<Point> curve, long above, long upTo) {
        List<Double> falling = curve.stream()
                .filter(point -> point.bytes() > above && point.bytes() <= upTo)
                .map(point -> point.figure().best())
                .sorted(Comparator.reverseOrder())
                .limit(2)
                .toList();
        return falling.isEmpty() ? Optional.empty() : Optional.of(falling.getLast());
    }
}
