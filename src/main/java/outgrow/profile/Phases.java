package outgrow.profile;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.Strand;

/** Clusters the bursts of computing between two synchronisations, by where they end and by the density of their lengths. */
final class Phases {
    private static final int BINS_FOR_A_DOUBLING = 3;
    private static final int BINS = 63 * BINS_FOR_A_DOUBLING;
    /** A bin with less of its place's time than this does not join its neighbours into one cluster. */
    private static final double DENSE_SHARE = 0.02;

    private static final double LEAST_SHARE = 0.005;

    /** Its methods are written out for speed, like {@link Location}'s. */
    private record Ending(Location location, boolean serial) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Ending that && serial == that.serial && location.equals(that.location);
        }

        @Override
        public int hashCode() {
            return location.hashCode();
        }
    }

    private static final class Histogram {
        final long[] counts = new long[BINS];
        final double[] times = new double[BINS];
    }

    private final Lines lines;
    private final Map<Ending, Histogram> histograms = new HashMap<>();
    private final long[] bursts;
    private double total;

    Phases(Lines lines, int threads) {
        this.lines = lines;
        bursts = new long[threads];
    }

    void read(Strand record, int thread) {
        bursts[thread] += record.computed;
        long burst = bursts[thread];
        boolean ends = switch (record.kind) {
            case FORK, BARRIER, CALL, END -> true;
            case LOOP, LOOP_END -> record.meeting == 0;
            default -> false;
        };
        if (ends && burst > 0) {
            Location location = lines.of(record, record.kind == Kind.LOOP_END ? record.place : record.site);
            Histogram histogram = histograms.computeIfAbsent(new Ending(location, record.serial), _ -> new Histogram());
            int bin = Math.min((int) (BINS_FOR_A_DOUBLING * Math.log((double) burst) / Math.log(2)), BINS - 1);
            histogram.counts[bin]++;
            histogram.times[bin] += burst;
            total += burst;
            bursts[thread] = 0;
        }
    }

    /** The largest first. */
    List<Report.Phase> phases() {
        List<Report.Phase> phases = new ArrayList<>();
        histograms.forEach((ending, histogram) -> {
            double dense = DENSE_SHARE * DoubleStream.of(histogram.times).sum();
            long count = 0;
            double time = 0;
            for (int bin = 0; bin <= BINS; bin++) {
                if (bin < BINS && histogram.times[bin] >= dense) {
                    count += histogram.counts[bin];
                    time += histogram.times[bin];
                } else if (count > 0) {
                    phases.add(new Report.Phase(
                            ending.location(), ending.serial(), count, time / count / 1e9, time / total));
                    count = 0;
                    time = 0;
                }
            }
        });
        return phases.stream()
                .filter(phase -> phase.share() >= LEAST_SHARE)
                .sorted(comparingDouble(phase -> -phase.share()))
                .toList();
    }
}
