package outgrow.machine;

import java.util.ArrayList;
import java.util.List;
import outgrow.machine.Machine.Point;

/** Read bandwidth and load latency, over the size of the working set. */
final class Sweeps {
    private static final long LEAST_FOR_MEMORY = 128 << 20;
    private static final int RANDOM_STRIDE = 64;
    private static final int STRIDE = 256;
    private static final int LOADS_IN_A_ROUND = 1000;

    private Sweeps() {}

    /** Far beyond a thread's share of the last cache. */
    private static long largest(Bench bench, int threads) {
        List<Topology.Level> caches = bench.topology.caches();
        long cached = threads > 1 || caches.isEmpty()
                ? bench.topology.lastLevelBytes()
                : caches.getLast().bytes();
        return Math.min(Math.max(8 * cached, LEAST_FOR_MEMORY), bench.topology.availableBytes() / 2) / threads;
    }

    /** In GB/s, for all threads together. */
    static List<Point> reading(Bench bench, int threads) {
        List<Long> sizes = bench.effort.sizesUpTo(largest(bench, threads));
        long each = sizes.getLast();
        Library.Routine read = bench.kernels.routine("read_through");
        try (Bench.Area area = bench.new Area(each * threads)) {
            bench.onCores(
                    threads,
                    thread -> area.segment().asSlice(thread * each, each).fill((byte) 1));
            return sizes.stream()
                    .map(size -> new Point(
                            size,
                            bench.effort
                                    .time(passes -> bench.onCores(
                                            threads, thread -> read.call(area.start + thread * each, size, passes)))
                                    .billionsOf((double) size * threads)))
                    .toList();
        }
    }

    /** In ns. Each load gives the address of the next. */
    static List<Point> latency(Bench bench, boolean random) {
        List<Long> sizes = bench.effort.sizesUpTo(largest(bench, 1));
        Library.Routine chase = bench.kernels.routine("chase");
        try (Bench.Area area = bench.new Area(sizes.getLast())) {
            List<Point> curve = new ArrayList<>();
            for (long size : sizes) {
                bench.onCores(
                        1,
                        _ -> bench.kernels.call(
                                "link_chain", area.start, size, random ? RANDOM_STRIDE : STRIDE, random ? 1 : 0));
                long[] place = {area.start};
                Figure round = bench.effort.time(rounds ->
                        bench.onCores(1, _ -> place[0] = chase.call(place[0], rounds * LOADS_IN_A_ROUND)));
                curve.add(new Point(size, round.scaled(1e9 / LOADS_IN_A_ROUND)));
            }
            return curve;
        }
    }
}
