package outgrow.machine;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** One thread writes a temporary file and syncs it, and reads it again past the page cache. */
record StorageBenchmark(Bench bench, Path directory) {
    private static final int BUFFER_BYTES = 4 << 20;
    private static final int MOST_BUFFERS = 128;
    private static final int SAMPLES = 3;

    Machine.Storage measure() {
        try (Arena arena = Arena.ofConfined()) {
            byte[] noise = new byte[BUFFER_BYTES]; // which a file system cannot compress
            new Random(1).nextBytes(noise);
            long buffer = arena.allocateFrom(ValueLayout.JAVA_BYTE, noise).address();
            long buffers = Math.clamp(
                    Math.round(2 * 6 * bench.effort.seconds() / writeAndRead(buffer, 2)[0]), 2, MOST_BUFFERS);
            List<double[]> samples = Stream.generate(() -> writeAndRead(buffer, buffers))
                    .limit(SAMPLES)
                    .toList();
            IntFunction<Figure> speed = way -> Figure.ofTimes(
                            samples.stream().mapToDouble(sample -> sample[way]).toArray())
                    .billionsOf((double) buffers * BUFFER_BYTES);
            return new Machine.Storage(
                    directory.toAbsolutePath().normalize().toString(), speed.apply(0), speed.apply(1));
        }
    }

    /** Returns the seconds for each. */
    private double[] writeAndRead(long buffer, long buffers) {
        try (Arena arena = Arena.ofConfined()) {
            long file = checked(
                    "file_open",
                    arena.allocateFrom(directory.resolve(".outgrow-XXXXXX").toString())
                            .address());
            try {
                return LongStream.of(1, 0)
                        .mapToDouble(writing -> {
                            checked("file_forget", file);
                            long start = System.nanoTime();
                            checked("file_move", file, buffer, BUFFER_BYTES, buffers, writing);
                            return (System.nanoTime() - start) / 1e9;
                        })
                        .toArray();
            } finally {
                bench.kernels.call("file_close", file);
            }
        }
    }

    private long checked(String function, long... arguments) {
        long result = bench.kernels.call(function, arguments);
        if (result < 0) {
            throw Failure.of(
                    "cannot use a temporary file in " + directory + ": "
                            + Library.at(bench.kernels.call("error_text", result), Short.MAX_VALUE)
                                    .getString(0),
                    "Name another with --directory.");
        }
        return result;
    }
}
