package outgrow.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.TemporaryDirectory;
import outgrow.driver.Tools;
import outgrow.machine.Machine.Point;

/** Runs all measurements, one at a time. {@code progress} hears of each as it starts. */
public record Survey(
        Environment environment, Effort effort, List<String> hosts, Path storage, Consumer<String> progress) {
    private static final int STEPS = 7;

    private interface Part<T> {
        T measure() throws IOException;
    }

    public Machine run() throws IOException {
        try (TemporaryDirectory scratch = TemporaryDirectory.forPrograms(environment)) {
            Bench bench = new Bench(new Tools(environment), effort, scratch.path());
            Noise.ofOtherWork(bench.topology.cores()).ifPresent(bench.warnings::add);
            begin(1, "network");
            // Someone who has named hosts wants them measured, and should learn soon if they cannot be.
            Part<Machine.Network> between = new NetworkBenchmark(bench, hosts)::measure;
            Optional<Machine.Network> network =
                    hosts.isEmpty() ? attempt(bench, "The network", between) : Optional.of(between.measure());
            begin(2, "floating point");
            Figure gigahertz = Clock.measure(bench);
            List<Machine.Peak> peaks = Peaks.measure(bench, gigahertz.best());
            Machine.Memory memory = measureMemory(bench);
            begin(6, "compilers");
            List<Machine.Compiler> compilers = attempt(
                            bench, "The comparison of compilers", () -> new CompilerBenchmark(bench).measure())
                    .orElse(List.of());
            begin(7, "storage");
            Optional<Machine.Storage> disk = attempt(bench, "Storage", new StorageBenchmark(bench, storage)::measure);
            Noise.ofSamples(steadyFigures(peaks, memory)).ifPresent(bench.warnings::add);
            Machine.Node node = new Machine.Node(
                    hostName(), bench.topology.processor(), bench.cores(), bench.topology.memoryBytes(), gigahertz);
            if (!hosts.isEmpty()
                    && hosts.stream()
                            .noneMatch(host -> host.equals("localhost")
                                    || host.split("\\.", 2)[0].equals(
                                            node.name().split("\\.", 2)[0]))) {
                bench.warnings.add(
                        "Only the network is that of the hosts. All else was measured on " + node.name() + ".");
            }
            return new Machine(
                    Machine.VERSION,
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                    effort.equals(Effort.QUICK),
                    bench.warnings,
                    bench.methods,
                    node,
                    peaks,
                    memory,
                    Roofs.of(peaks, memory.readAllCores(), levelsOf(bench, memory)),
                    network,
                    disk,
                    compilers);
        }
    }

    public static String hostName() throws IOException {
        return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    }

    private void begin(int step, String subject) {
        progress.accept("[" + step + "/" + STEPS + "] " + subject);
    }

    private Machine.Memory measureMemory(Bench bench) {
        begin(3, "STREAM");
        long elements = StreamBenchmark.elements(bench);
        List<Machine.StreamRun> stream = StreamBenchmark.measure(bench, elements);
        begin(4, "read bandwidth");
        List<Point> oneCore = Sweeps.reading(bench, 1);
        List<Point> allCores = bench.cores() == 1 ? oneCore : Sweeps.reading(bench, bench.cores());
        begin(5, "load latency");
        List<Point> random = Sweeps.latency(bench, true);
        return new Machine.Memory(
                elements,
                stream,
                oneCore,
                allCores,
                random,
                Sweeps.latency(bench, false),
                CacheLevels.compare(random, bench.topology.caches()));
    }

    /** If the system reports no caches, those that were found count, and the last is taken to be shared. */
    private static List<Topology.Level> levelsOf(Bench bench, Machine.Memory memory) {
        int count = memory.caches().size();
        return !bench.topology.caches().isEmpty()
                ? bench.topology.caches()
                : IntStream.rangeClosed(1, count)
                        .mapToObj(number -> new Topology.Level(
                                number,
                                memory.caches().get(number - 1).foundBytes().orElseThrow(),
                                number == count ? bench.cores() : 1))
                        .toList();
    }

    private static <T> Optional<T> attempt(Bench bench, String name, Part<T> part) throws IOException {
        try {
            return Optional.of(part.measure());
        } catch (Failure failure) {
            bench.leaveOut(name, failure);
            return Optional.empty();
        }
    }

    /** Those that a quiet node repeats. */
    private static List<Figure> steadyFigures(List<Machine.Peak> peaks, Machine.Memory memory) {
        return Stream.of(
                        peaks.stream().flatMap(peak -> Stream.of(peak.oneCore(), peak.allCores())),
                        memory.stream().stream().map(Machine.StreamRun::gigabytes),
                        Stream.of(memory.readOneCore(), memory.readAllCores(), memory.randomLatency())
                                .flatMap(List::stream)
                                .map(Point::figure))
                .flatMap(figures -> figures)
                .toList();
    }
}
