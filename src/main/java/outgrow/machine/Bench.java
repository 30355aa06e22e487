package outgrow.machine;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.driver.Tools;
import outgrow.report.Figures;
import outgrow.report.Page;

/** What all measurements share: the tools, the node, pinned threads, and what the user must be told. */
final class Bench {
    private static final Duration COMPILE_LIMIT = Duration.ofMinutes(1);
    private static final long HUGE_PAGE_BYTES = 2 << 20;

    final Tools tools;
    final Effort effort;
    final Topology topology = Topology.read(Path.of("/"));
    final List<Registers> registers;
    final Library kernels;
    final List<String> warnings = new ArrayList<>();
    final List<String> methods = new ArrayList<>();

    private final Path directory;

    /** Generated code goes into {@code directory}. */
    Bench(Tools tools, Effort effort, Path directory) throws IOException {
        this.tools = tools;
        this.effort = effort;
        this.directory = directory;
        Path sveLength = Path.of("/proc/sys/abi/sve_default_vector_length");
        registers = Registers.of(
                topology.features(),
                Files.exists(sveLength)
                        ? 8 * Integer.parseInt(Files.readString(sveLength).strip())
                        : 0);
        int vectorBytes = (widest().family() == Registers.Family.SVE ? 128 : widest().bits()) / Byte.SIZE;
        kernels = library(
                "kernels", Page.resource(Bench.class, "kernels.c"), "-fno-builtin", "-DVECTOR_BYTES=" + vectorBytes);
    }

    Registers widest() {
        return registers.getLast();
    }

    int cores() {
        return topology.cores().size();
    }

    static String nativeFlag() {
        return System.getProperty("os.arch").matches("amd64|x86_64") ? "-march=native" : "-mcpu=native";
    }

    /** A part has failed, and the rest is still worth having. */
    void leaveOut(String part, Throwable failure) {
        warnings.add(part + " is left out: "
                + String.valueOf(failure.getMessage())
                        .replaceAll("outgrow: error: |\\s+", " ")
                        .strip());
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    /** Throws a {@link Failure} with what the compiler said. */
    Path compile(Command compiler, String name, String source, List<String> flags) throws IOException {
        Path result = directory.resolve(name);
        Command.Result outcome = compiler.with(
                        "-D_GNU_SOURCE", write(name + ".c", source).toString(), "-o", result.toString())
                .with(flags)
                .capture(COMPILE_LIMIT);
        if (!outcome.succeeded()) {
            throw Failure.of(
                    compiler + " cannot build a kernel: "
                            + outcome.text()
                                    .lines()
                                    .filter(line -> line.contains("error"))
                                    .findFirst()
                                    .orElse(outcome.text()),
                    "`outgrow doctor` checks the tools.");
        }
        return result;
    }

    /** With clang, for this processor. */
    Library library(String name, String source, String... flags) throws IOException {
        return Library.load(compile(
                tools.clang().with("-O3", nativeFlag(), "-shared", "-fPIC"), name + ".so", source, List.of(flags)));
    }

    /** Runs a task on so many cores at once, and returns the seconds from the first start to the last end. */
    double onCores(int count, IntConsumer task) {
        AtomicInteger ready = new AtomicInteger();
        long[] starts = new long[count];
        long[] ends = new long[count];
        List<CompletableFuture<Void>> threads = IntStream.range(0, count)
                .mapToObj(index -> CompletableFuture.runAsync(
                        () -> {
                            kernels.call("pin", topology.cores().get(index));
                            for (ready.incrementAndGet(); ready.get() < count; ) {
                                yieldCore();
                            }
                            starts[index] = System.nanoTime();
                            task.accept(index);
                            ends[index] = System.nanoTime();
                        },
                        runnable -> Thread.ofPlatform().daemon().start(runnable)))
                .toList();
        threads.forEach(CompletableFuture::join);
        return (LongStream.of(ends).max().orElseThrow()
                        - LongStream.of(starts).min().orElseThrow())
                / 1e9;
    }

    /** The thread that starts the others may need this one's core. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void yieldCore() {
        Thread.yield();
    }

    /** Memory that nothing has touched. {@code start} lies on a huge page. */
    final class Area implements AutoCloseable {
        final long start;
        private final long mapped;
        private final long bytes;

        Area(long bytes) {
            this.bytes = bytes;
            mapped = kernels.call("map", bytes);
            if (mapped == 0) {
                throw Failure.of(
                        "there is no room for " + Figures.bytes(bytes), "Raise `ulimit -v`, or free some memory.");
            }
            start = Math.ceilDiv(mapped, HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES;
        }

        MemorySegment segment() {
            return Library.at(start, bytes);
        }

        @Override
        public void close() {
            kernels.call("unmap", mapped, bytes);
        }
    }
}
