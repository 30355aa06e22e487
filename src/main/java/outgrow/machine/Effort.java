package outgrow.machine;

import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;

/** How long and how finely to measure. {@code seconds} is for one point of a curve. */
public record Effort(double seconds, int samples, int pointsForADoubling) {
    public static final Effort FULL = new Effort(0.09, 7, 3);
    public static final Effort QUICK = new Effort(0.005, 5, 2);

    private static final double LEAST_FOR_A_HEADLINE = 0.07;

    /** For a headline figure. */
    Effort thorough() {
        return new Effort(Math.max(6 * seconds, LEAST_FOR_A_HEADLINE), 3 * samples, pointsForADoubling);
    }

    /** The time for one repetition. {@code run} makes as many as it is told, and returns the seconds. */
    Figure time(LongToDoubleFunction run) {
        double wanted = seconds / samples;
        // A cold or disturbed run must not decide the length of all samples, so the quickest so far does.
        double quickest = run.applyAsDouble(1);
        double[] times = new double[samples];
        for (int taken = 0; taken < samples; ) {
            long repetitions = Math.max(Math.round(wanted / quickest), 1);
            double took = run.applyAsDouble(repetitions);
            quickest = Math.min(quickest, took / repetitions);
            if (took >= wanted / 4) {
                times[taken++] = took / repetitions;
            }
        }
        return Figure.ofTimes(times);
    }

    /** Multiples of a KiB, evenly spaced on a logarithmic scale. */
    List<Long> sizesUpTo(long most) {
        return IntStream.iterate(2 * pointsForADoubling, step -> step + 1)
                .mapToObj(step -> Math.round(Math.pow(2, (double) step / pointsForADoubling)) << 10)
                .takeWhile(size -> size <= most)
                .toList();
    }
}
