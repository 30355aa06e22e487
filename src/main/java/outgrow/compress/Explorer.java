package outgrow.compress;

import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import outgrow.diagnostics.Failure;

/** Tries methods and tolerances on the middle of each floating-point variable that a glob would compress. */
final class Explorer {
    private static final int FEWEST_VALUES = 1024;
    private static final List<Double> FRACTIONS = List.of(1e-1, 1e-2, 1e-3, 1e-4, 1e-5);

    /** With their numbers in the codec. */
    enum Method {
        BEST(0),
        FAST(1),
        ABSTOL(4),
        ZFP(5);

        final int number;

        Method(int number) {
            this.number = number;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The tolerance and the error are in unpacked units, and the speeds in MB/s. */
    record Trial(Method method, double tolerance, double ratio, double error, double speed, double decodingSpeed) {}

    private Explorer() {}

    static Map<String, List<Trial>> explore(NetcdfFile file, Path directory, PrintStream out) {
        Map<String, List<Trial>> all = new LinkedHashMap<>();
        out.printf(
                "%-16s %-8s %10s %9s %14s %8s %10s%n",
                "variable", "method", "abs", "ratio", "largest error", "MB/s", "MB/s back");
        for (Variable variable : file.variables()) {
            List<Trial> trials = Plan.of("*:lossless", variable, directory)
                    .codec()
                    .filter(codec -> codec.type().isReal() && Slab.elementsOf(variable.shape()) >= FEWEST_VALUES)
                    .map(codec -> tryAll(variable, codec))
                    .orElse(List.of());
            for (Trial trial : trials) {
                out.printf(
                        Locale.ROOT,
                        "%-16s %-8s %10.3g %9.2f %14.4g %8.0f %10.0f%n",
                        variable.path().substring(1),
                        trial.method().word(),
                        trial.tolerance(),
                        trial.ratio(),
                        trial.error(),
                        trial.speed(),
                        trial.decodingSpeed());
            }
            if (!trials.isEmpty()) {
                all.put(variable.path().substring(1), trials);
            }
        }
        if (all.isEmpty()) {
            throw Failure.of(
                    file.label() + " has nothing to explore",
                    "It takes a floating-point variable with " + FEWEST_VALUES
                            + " values or more that are not all the same.");
        }
        return all;
    }

    private static List<Trial> tryAll(Variable variable, Codec codec) {
        long[] shape = variable.shape();
        Slab middle = new Slab(new long[shape.length], variable.tile());
        Arrays.setAll(middle.start, i -> (shape[i] - middle.count[i]) / 2);
        double span = codec.spanOf(variable);
        List<Trial> trials = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = variable.read(middle, arena);
            for (Method method : span > 0 ? Method.values() : new Method[0]) {
                try {
                    FRACTIONS.forEach(
                            fraction -> trials.add(tryOne(variable, codec, values, middle, method, fraction * span)));
                } catch (Failure failure) {
                    System.err.println(
                            "outgrow: note: " + method.word() + " is left out, since its library is not installed");
                }
            }
        }
        return trials;
    }

    private static Trial tryOne(
            Variable variable, Codec codec, MemorySegment values, Slab slab, Method method, double abs) {
        try (Arena arena = Arena.ofConfined()) {
            Codec.Compressed result = codec.withOnly(abs, method.number).compress(values, slab.count, arena);
            double megabytes = values.byteSize() / 1e6;
            return new Trial(
                    method,
                    abs * variable.scale(),
                    (double) values.byteSize() / result.bytes().byteSize(),
                    result.largestError() * variable.scale(),
                    megabytes / result.seconds(),
                    megabytes / result.decodingSeconds());
        }
    }
}
