package outgrow.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Tells whether a machine was quiet enough to be measured. */
final class Noise {
    private static final double USUAL_SPREAD = 0.05;
    private static final double RARE_SPREAD = 0.25;
    private static final double BUSY_CORES = 0.5;
    private static final long WATCHING_MILLISECONDS = 200;
    private static final double TICKS_IN_A_SECOND = 100;

    private Noise() {}

    /** A steady load slows all samples alike, and so has to be looked for while nothing of ours runs. */
    static Optional<String> ofOtherWork(List<Integer> cores) throws IOException {
        long before = busyTicks(cores) - ownTicks();
        LockSupport.parkNanos(WATCHING_MILLISECONDS * 1_000_000);
        double busy = (busyTicks(cores) - ownTicks() - before) / TICKS_IN_A_SECOND / (WATCHING_MILLISECONDS / 1e3);
        return busy < BUSY_CORES
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Too noisy to trust: other work kept %.1f cores busy. Measure again when the node is yours alone.",
                        busy));
    }

    private static long busyTicks(List<Integer> cores) throws IOException {
        return Files.readAllLines(Path.of("/proc/stat")).stream()
                .map(line -> line.split(" +"))
                .filter(words -> words[0].matches("cpu\\d+")
                        && cores.contains(Integer.valueOf(words[0].substring("cpu".length()))))
                .flatMapToLong(words -> IntStream.of(1, 2, 3, 8)
                        .mapToLong(column -> Long.parseLong(words[column]))) // user, nice, system, stolen
                .sum();
    }

    private static long ownTicks() {
        return Math.round(ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toMillis()
                / 1e3
                * TICKS_IN_A_SECOND);
    }

    static Optional<String> ofSamples(List<Figure> figures) {
        double[] spreads = figures.stream().mapToDouble(Figure::spread).sorted().toArray();
        double usual = spreads[spreads.length / 2];
        double rare = spreads[spreads.length * 9 / 10];
        return usual <= USUAL_SPREAD && rare <= RARE_SPREAD
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "Too noisy to trust: half the figures spread by %.0f%% or more, and a tenth by %.0f%%. Measure again when the node is yours alone.",
                        100 * usual,
                        100 * rare));
    }
}
