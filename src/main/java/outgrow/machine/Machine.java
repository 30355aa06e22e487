package outgrow.machine;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import outgrow.report.Json;

/** What {@code outgrow machine} has found: the JSON file, whose fields docs/machine.md explains. */
public record Machine(
        int version,
        String measuredAt,
        boolean quick,
        List<String> warnings,
        List<String> methods,
        Node node,
        List<Peak> peaks,
        Memory memory,
        Roofline roofline,
        Optional<Network> network,
        Optional<Storage> storage,
        List<Compiler> compilers) {
    static final int VERSION = 1;

    public static Machine read(Path file) {
        return Json.read(file, Machine.class, VERSION, "Correct it, or make it again with `outgrow machine -o FILE`.");
    }

    public record Node(String name, String processor, int cores, long memoryBytes, Figure gigahertz) {}

    /** In GFlop/s. */
    public record Peak(String width, String precision, Figure oneCore, Figure allCores, double theoryForACore) {}

    public record Point(long bytes, Figure figure) {}

    public record StreamRun(String kernel, int threads, Figure gigabytes) {}

    public record Cache(
            String name,
            Optional<Long> reportedBytes,
            Optional<Long> foundBytes,
            Optional<Double> nanoseconds,
            boolean agrees) {}

    /** In GB/s and ns, over the working set of one thread. */
    public record Memory(
            long streamElements,
            List<StreamRun> stream,
            List<Point> readOneCore,
            List<Point> readAllCores,
            List<Point> randomLatency,
            List<Point> stridedLatency,
            List<Cache> caches) {}

    public record Roof(String name, double height) {}

    /** In GFlop/s and GB/s, for all cores. */
    public record Roofline(List<Roof> computeRoofs, List<Roof> memoryRoofs) {}

    /** In µs and GB/s. {@code dips} are message sizes. */
    public record Network(
            String between,
            int ranks,
            Figure barrier,
            Figure allreduce,
            List<Point> mpiLatency,
            List<Point> mpiBandwidth,
            List<Point> tcpLatency,
            List<Point> tcpBandwidth,
            List<Point> infinibandBandwidth,
            List<Long> dips) {
        static final String WITHIN_NODE = "within the node";
    }

    /** In GB/s. */
    public record Storage(String directory, Figure writing, Figure reading) {}

    /** For each element. {@code registerBits} is zero for scalar code. */
    public record Build(Figure nanoseconds, double vectorShare, int registerBits) {}

    public record Kernel(String name, String precision, Build plain, Build intrinsics) {}

    public record Compiler(String name, String flags, List<Kernel> kernels) {}
}
