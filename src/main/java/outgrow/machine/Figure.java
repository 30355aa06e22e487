package outgrow.machine;

import java.util.stream.DoubleStream;

/** The best of some samples, and how far their median lies from it, as a share. */
public record Figure(double best, double spread) {
    public Figure {
        if (spread > 1) {
            throw new IllegalArgumentException("has a spread above 1");
        }
    }

    /** The samples are seconds. */
    static Figure ofTimes(double... samples) {
        double[] sorted = DoubleStream.of(samples).sorted().toArray();
        return new Figure(sorted[0], 1 - sorted[0] / sorted[sorted.length / 2]);
    }

    Figure scaled(double factor) {
        return new Figure(best * factor, spread);
    }

    /** Of a time: billions of units a second, if it is the time for so many. */
    Figure billionsOf(double units) {
        return new Figure(units / best / 1e9, spread);
    }
}
