package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;

/** Synthetic fields between about -1 and 1, for trying out compression. */
public final class Patterns {
    public enum Kind {
        CONSTANT,
        RAMP,
        STEPS,
        WAVES,
        /** Waves over eight octaves, each with half the height of the last, much like terrain. */
        FRACTAL,
        RANDOM
    }

    private static final int OCTAVES = 8;
    private static final int WAVES_IN_AN_OCTAVE = 3;

    private final Kind kind;
    private final Random random;
    private final double[][] waves;

    private Patterns(Kind kind, int rank, long seed) {
        this.kind = kind;
        this.random = new Random(seed);
        // A frequency for each dimension, and a phase.
        this.waves = new double[OCTAVES * WAVES_IN_AN_OCTAVE][];
        Arrays.setAll(
                waves, _ -> random.doubles(rank + 1L, -2 * Math.PI, 2 * Math.PI).toArray());
    }

    /** {@code noise} is the standard deviation of what is added to each value. */
    public static void write(Environment environment, Path output, Layout layout, Kind kind, double noise, long seed)
            throws IOException {
        long[] shape = layout.lengths();
        if (!layout.element().isReal() || !(noise >= 0 && noise < Float.MAX_VALUE)) {
            throw Failure.misuse(
                    "a pattern is of float or double, and its noise is not negative", "Correct --type or --noise.");
        }
        Patterns pattern = new Patterns(kind, shape.length, seed);
        Native library = new Native(environment);
        try (Output result = new Output(output)) {
            try (NetcdfFile file = NetcdfFile.create(library, result.draft(), output, NetcdfFile.NETCDF4)) {
                Variable variable = file.define("values", layout.element().inNetcdf, shape);
                for (Slab slab : variable.slabs()) {
                    try (Arena arena = Arena.ofConfined()) {
                        variable.check(
                                "nc_put_vara_double",
                                slab.start,
                                slab.count,
                                arena.allocateFrom(JAVA_DOUBLE, pattern.fill(slab, shape, noise)));
                    }
                }
            }
            result.finish();
        }
    }

    private double[] fill(Slab slab, long[] shape, double noise) {
        double[] values = new double[Math.toIntExact(slab.elements())];
        double[] place = new double[shape.length];
        for (int index = 0; index < values.length; index++) {
            long rest = index;
            for (int i = shape.length - 1; i >= 0; i--) {
                place[i] = (double) (slab.start[i] + rest % slab.count[i]) / shape[i];
                rest /= slab.count[i];
            }
            values[index] = valueAt(place) + (noise > 0 ? noise * random.nextGaussian() : 0);
        }
        return values;
    }

    private double valueAt(double[] place) {
        return switch (kind) {
            case CONSTANT -> 1;
            case RAMP -> 2 * Arrays.stream(place).average().orElseThrow() - 1;
            case STEPS -> Math.rint(4 * sumOfWaves(place, 1)) / 4;
            case WAVES -> sumOfWaves(place, 1);
            case FRACTAL -> sumOfWaves(place, OCTAVES);
            case RANDOM -> random.nextDouble(-1, 1);
        };
    }

    private double sumOfWaves(double[] place, int octaves) {
        double sum = 0;
        for (int wave = 0; wave < octaves * WAVES_IN_AN_OCTAVE; wave++) {
            int scale = 2 << (wave / WAVES_IN_AN_OCTAVE);
            double angle = waves[wave][place.length];
            for (int i = 0; i < place.length; i++) {
                angle += scale * waves[wave][i] * place[i];
            }
            sum += Math.sin(angle) * 2 / scale / WAVES_IN_AN_OCTAVE;
        }
        return sum;
    }
}
