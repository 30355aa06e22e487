package outgrow.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.machine.Machine.Point;
import outgrow.testing.Shell;

/** The arithmetic behind the figures. */
class MethodTest {
    @TempDir
    Path root;

    private static List<Point> curve(List<Long> sizes, LongToDoubleFunction value) {
        return sizes.stream()
                .map(size -> new Point(size, new Figure(value.applyAsDouble(size), 0)))
                .toList();
    }

    /** The three machines of Banchelli's thesis, each with two sockets. Its Power9 has four threads in a core. */
    @ParameterizedTest
    @CsvSource({
        "32, 1, 32, 32768K, 33554432",
        "24, 1, 24, 33792K, 34603008",
        "20, 4, 2, 10240K, 104857600",
        "2, 2, 2, 1024K, 10000000"
    })
    void streamIsSizedFromAllOfTheLastCache(
            int coresInSocket, int threadsInCore, int sharers, String size, long elements) throws IOException {
        Shell files = Shell.in(root);
        int processors = 2 * coresInSocket * threadsInCore;
        files.write("proc/cpuinfo", "model name : Test\n");
        files.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
        files.write("proc/self/status", "Cpus_allowed_list:\t0-" + (processors - 1));
        files.write("proc/self/cgroup", "0::/job/step");
        files.write("sys/fs/cgroup/job/memory.max", "4096");
        for (int processor = 0; processor < processors; processor++) {
            String place = "sys/devices/system/cpu/cpu" + processor + "/topology/";
            files.write(place + "thread_siblings_list", "" + processor / threadsInCore);
            files.write(place + "physical_package_id", "" + processor / threadsInCore / coresInSocket);
            files.write(place + "../cache/index0/shared_cpu_list", "" + processor / threadsInCore / sharers);
        }
        Map.of("level", "3", "type", "Unified", "size", size)
                .forEach((name, text) -> files.write("sys/devices/system/cpu/cpu0/cache/index0/" + name, text));
        Topology topology = Topology.read(root);
        assertThat(StreamBenchmark.elementsFor(topology.lastLevelBytes())).isEqualTo(elements);
        assertThat(topology.cores())
                .hasSize(2 * coresInSocket)
                .startsWith(0, coresInSocket * threadsInCore, (sharers < coresInSocket ? sharers : 1) * threadsInCore);
        assertThat(topology.availableBytes()).isEqualTo(4096);
    }

    @Test
    void cachesAreFoundDespiteASpikeAndHeldAgainstTheSystemsWord() {
        List<Point> latency = curve(
                Effort.FULL.sizesUpTo(256 << 20),
                size -> size == 128 << 10
                        ? 30
                        : size <= 32 << 10 ? 1 : size <= 1 << 20 ? 4 : size <= 8 << 20 ? 15 : 100);
        List<Topology.Level> reported = List.of(
                new Topology.Level(1, 32 << 10, 1),
                new Topology.Level(2, 1 << 20, 1),
                new Topology.Level(3, 64 << 20, 8));
        List<Machine.Cache> caches = CacheLevels.compare(latency, reported);
        assertThat(caches)
                .extracting(cache -> cache.foundBytes().orElseThrow())
                .containsExactly(32L << 10, 1L << 20, 8L << 20);
        assertThat(caches).extracting(Machine.Cache::agrees).containsExactly(true, true, false);
        assertThat(CacheLevels.compare(latency, List.of())).hasSize(3);
    }

    @Test
    void aRiseAtTheVeryEndDoesNotMakeMemoryACache() {
        List<Point> latency =
                curve(Effort.QUICK.sizesUpTo(256 << 20), size -> size <= 32 << 10 ? 1 : size < 256 << 20 ? 100 : 220);
        assertThat(CacheLevels.compare(latency, List.of())).hasSize(1);
    }

    @Test
    void aRoofIsTheSecondHighestSampleOfItsLevel() {
        List<Point> reading = curve(
                Effort.FULL.sizesUpTo(64 << 20),
                size -> size <= 32 << 10 ? 200 : size < 48 << 10 ? 150 : size <= 1 << 20 ? 80 : 20);
        Function<Double, Machine.Peak> peak =
                height -> new Machine.Peak("", "double", new Figure(1, 0), new Figure(height, 0), 0);
        Machine.Roofline roofline = Roofs.of(
                List.of(peak.apply(8.0), peak.apply(32.0)),
                reading,
                List.of(new Topology.Level(1, 32 << 10, 1), new Topology.Level(2, 4 << 20, 4)));
        assertThat(roofline.memoryRoofs()).extracting(Machine.Roof::height).containsExactly(200.0, 80.0, 20.0);
        assertThat(roofline.computeRoofs()).extracting(Machine.Roof::height).containsExactly(8.0, 32.0);
    }

    @Test
    void onlyADipThatTheRawNetworkLacksIsFlagged() {
        List<Long> sizes =
                LongStream.range(8, 22).map(power -> 1L << power).boxed().toList();
        List<Point> smooth = curve(sizes, size -> 10.0 * size / (size + 20000));
        List<Point> dipping = curve(sizes, size -> (size == 8192 ? 4.0 : 10.0) * size / (size + 20000));
        assertThat(NetworkBenchmark.dips(dipping, smooth)).containsExactly(8192L);
        assertThat(NetworkBenchmark.dips(dipping, dipping)).isEmpty();
        assertThat(NetworkBenchmark.dips(smooth, smooth)).isEmpty();
    }

    @Test
    void wideSpreadsAreNoise() {
        assertThat(Noise.ofSamples(List.of(Figure.ofTimes(1.01, 1, 5)))).isEmpty();
        assertThat(Noise.ofSamples(List.of(Figure.ofTimes(2, 1, 5))).orElseThrow())
                .contains("Too noisy", "50%");
    }
}
