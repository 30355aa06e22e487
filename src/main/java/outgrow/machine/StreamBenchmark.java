package outgrow.machine;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import outgrow.report.Figures;

/** McCalpin's four kernels. Each thread works on the part that it touched first. */
final class StreamBenchmark {
    private static final List<String> KERNELS = List.of("copy", "scale", "add", "triad");
    private static final long FEWEST_ELEMENTS = 10_000_000;
    private static final int ELEMENTS_IN_A_PAGE = 512;
    /** Keeps the three arrays off the same sets of a cache. */
    private static final int STAGGER_BYTES = 64 * 21;

    /** A virtual machine's cores may move while they rest, so one short pass can be luckier than any program. */
    private static final int PASSES_OF_TRIAD = 16;

    private StreamBenchmark() {}

    /** Each array is four times as large as all of the last-level cache. */
    static long elementsFor(long lastLevelBytes) {
        return Math.max(4 * lastLevelBytes / Double.BYTES, FEWEST_ELEMENTS);
    }

    static long elements(Bench bench) {
        long wanted = elementsFor(bench.topology.lastLevelBytes());
        long fitting = bench.topology.availableBytes() / 2 / (3 * Double.BYTES);
        if (fitting < wanted) {
            bench.warnings.add("STREAM needs " + Figures.bytes(3 * Double.BYTES * wanted)
                    + ", more than half the free memory. Its arrays are smaller, so the cache may flatter it.");
        }
        return Math.min(wanted, fitting);
    }

    static List<Machine.StreamRun> measure(Bench bench, long elements) {
        IntStream counts = IntStream.iterate(
                1, count -> count < bench.cores(), count -> count * (bench.effort.equals(Effort.QUICK) ? 8 : 2));
        return IntStream.concat(counts, IntStream.of(bench.cores()))
                .boxed()
                .flatMap(threads -> run(bench, elements, threads).stream())
                .toList();
    }

    private static List<Machine.StreamRun> run(Bench bench, long elements, int threads) {
        long arrayBytes = Math.ceilDiv(elements, 8) * 64 + STAGGER_BYTES;
        long each = Math.ceilDiv(elements, (long) threads * ELEMENTS_IN_A_PAGE) * ELEMENTS_IN_A_PAGE;
        try (Bench.Area area = bench.new Area(3 * arrayBytes)) {
            ToDoubleFunction<String> pass = name -> {
                Library.Routine kernel = bench.kernels.routine("stream_" + name);
                int passes = name.equals("triad") && threads == bench.cores() ? PASSES_OF_TRIAD : 1;
                return bench.onCores(threads, thread -> {
                            long a = area.start + thread * each * Double.BYTES;
                            for (int i = 0; i < passes; i++) {
                                kernel.call(
                                        a,
                                        a + arrayBytes,
                                        a + 2 * arrayBytes,
                                        Math.min(each, elements - thread * each));
                            }
                        })
                        / passes;
            };
            var _ = pass.applyAsDouble("start");
            List<double[]> rounds = new ArrayList<>();
            double expected = 1;
            for (double spent = 0;
                    rounds.size() < 3 || (spent < 30 * bench.effort.seconds() && rounds.size() < 200);
                    expected *= 1.25) {
                rounds.add(KERNELS.stream().mapToDouble(pass).toArray());
                spent += DoubleStream.of(rounds.getLast()).sum();
            }
            if (Math.abs(area.segment().getAtIndex(JAVA_DOUBLE, elements - 1) / expected - 1) > 1e-9) {
                throw new IllegalStateException("STREAM's result is wrong");
            }
            return IntStream.range(0, KERNELS.size())
                    .mapToObj(k -> new Machine.StreamRun(
                            KERNELS.get(k),
                            threads,
                            Figure.ofTimes(rounds.stream()
                                            .mapToDouble(round -> round[k])
                                            .toArray())
                                    .billionsOf((k < 2 ? 2.0 : 3.0) * Double.BYTES * elements)))
                    .toList();
        }
    }
}
