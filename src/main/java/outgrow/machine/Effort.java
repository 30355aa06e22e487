package outgrow.machine;

import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How long and how finely to measure. {@code seconds} is for one point of a curve. */
public record Effort(double seconds, int samples, int pointsForADoubling) {
    public static final Effort FULL = new Effort(0.09, 7, 3);
    public static final Effort QUICK = new Effort(0.012, 5, 2);

    /** For a headline figure. */
    Effort thorough() {
        return new Effort(6 * seconds, 3 * samples, pointsForADoubling);
    }

    /** The time for one repetition. {@code run} makes as many as it is told, and returns the seconds. */
    Figure time(LongToDoubleFunction run) {
        double wanted = seconds / samples;
        long repetitions = 1;
        double took = run.applyAsDouble(repetitions);
        while (took < wanted / 4) {
            repetitions *= 4;
            took = run.applyAsDouble(repetitions);
        }
        long fitting = Math.max(Math.round(repetitions * wanted / took), 1);
        return Figure.ofTimes(DoubleStream.generate(() -> run.applyAsDouble(fitting) / fitting)
                .limit(samples)
                .toArray());
    }

    /** Multiples of a KiB, evenly spaced on a logarithmic scale. */
    List<Long> sizesUpTo(long most) {
        return IntStream.iterate(2 * pointsForADoubling, step -> step + 1)
                .mapToObj(step -> Math.round(Math.pow(2, (double) step / pointsForADoubling)) << 10)
                .takeWhile(size -> size <= most)
                .toList();
    }
}
