package outgrow.machine;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.machine.Machine.Point;
import outgrow.report.Page;

/** MPI, and the raw network beside it. Without hosts it is the node's own, with a rank on each core. */
record NetworkBenchmark(Bench bench, List<String> hosts) {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final Pattern INFINIBAND_ROW =
            Pattern.compile("(?m)^\\s*(\\d+)\\s+\\d+\\s+[\\d.]+\\s+([\\d.]+)\\s+[\\d.]+\\s*$");

    /** Rank 1 gets the first host, which is $0, as a further argument. */
    private static final String SERVER_THEN_CLIENT =
            "[ \"${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}}\" = 0 ] && exec \"$@\"; sleep 1; exec \"$@\" \"$0\"";

    Machine.Network measure() throws IOException {
        if (hosts.isEmpty() && bench.cores() == 1) {
            throw Failure.of("two ranks would share the one core", "Give it more, or use --hosts.");
        }
        Path program = bench.compile(
                bench.tools.clang().with("-O2"),
                "network",
                Page.resource(Bench.class, "network.c"),
                bench.tools.mpiFlags());
        int ranks = hosts.isEmpty() ? bench.cores() : hosts.size();
        Command.Result result = bench.tools
                .mpirun(ranks, hosts)
                .with(
                        program.toString(),
                        Double.toString(bench.effort.seconds()),
                        Integer.toString(bench.effort.samples()))
                .with(hosts.isEmpty() ? "-" : hosts.getFirst())
                .with(
                        hosts.isEmpty()
                                ? bench.topology.cores().stream()
                                        .map(String::valueOf)
                                        .toList()
                                : List.of())
                .capture(LIMIT);
        Map<String, List<Point>> times = parse(result.text());
        Function<String, List<Point>> curve = name -> times.getOrDefault(name, List.of());
        if (!result.succeeded() || curve.apply("mpi_bandwidth").isEmpty()) {
            throw Failure.of(
                    "the MPI benchmark failed: "
                            + result.text()
                                    .lines()
                                    .filter(line -> line.matches(".*\\w.*") && !line.startsWith("figure"))
                                    .limit(3)
                                    .collect(Collectors.joining(" ")),
                    bench.tools.mpirunRemedy());
        }
        if (curve.apply("tcp_bandwidth").isEmpty()) {
            bench.warnings.add("No plain TCP connection could be made, so it is left out.");
        }
        List<Point> mpi = bandwidth(curve.apply("mpi_bandwidth"));
        List<Point> tcp = bandwidth(curve.apply("tcp_bandwidth"));
        List<Point> infiniband = infiniband();
        return new Machine.Network(
                hosts.isEmpty() ? Machine.Network.WITHIN_NODE : hosts.get(0) + " to " + hosts.get(1),
                ranks,
                microseconds(curve.apply("barrier")).getFirst().figure(),
                microseconds(curve.apply("allreduce")).getFirst().figure(),
                microseconds(curve.apply("mpi_latency")),
                mpi,
                microseconds(curve.apply("tcp_latency")),
                tcp,
                infiniband,
                dips(mpi, infiniband.isEmpty() ? tcp : infiniband));
    }

    private static Map<String, List<Point>> parse(String output) {
        return output.lines()
                .filter(line -> line.startsWith("figure "))
                .map(line -> line.split(" "))
                .collect(Collectors.groupingBy(
                        words -> words[1],
                        Collectors.mapping(
                                words -> new Point(
                                        Long.parseLong(words[2]),
                                        Figure.ofTimes(Stream.of(words)
                                                .skip(3)
                                                .mapToDouble(Double::parseDouble)
                                                .toArray())),
                                Collectors.toList())));
    }

    private static List<Point> microseconds(List<Point> times) {
        return times.stream()
                .map(point -> new Point(point.bytes(), point.figure().scaled(1e6)))
                .toList();
    }

    private static List<Point> bandwidth(List<Point> times) {
        return times.stream()
                .map(point -> new Point(point.bytes(), point.figure().billionsOf((double) point.bytes())))
                .toList();
    }

    /** mpirun starts the server on the first host, and a moment later the client on the second. */
    private List<Point> infiniband() throws IOException {
        Optional<Path> tool = bench.tools.environment().program("ib_read_bw");
        if (tool.isEmpty() || hosts.isEmpty()) {
            return List.of();
        }
        Command.Result result = bench.tools
                .mpirun(2, hosts.subList(0, 2))
                .with("sh", "-c", SERVER_THEN_CLIENT, hosts.getFirst())
                .with(tool.get().toString(), "-a", "-F", "-n", "200", "--report_gbits")
                .capture(Duration.ofSeconds(30));
        Map<Long, Point> rows = new TreeMap<>();
        INFINIBAND_ROW
                .matcher(result.text())
                .results()
                .map(row -> new Point(
                        Long.parseLong(row.group(1)), new Figure(Double.parseDouble(row.group(2)) / Byte.SIZE, 0)))
                .filter(point -> point.figure().best() > 0)
                .forEach(point -> rows.put(point.bytes(), point));
        if (rows.isEmpty()) {
            bench.warnings.add("ib_read_bw is installed, but gave no figures between the hosts.");
        }
        return List.copyOf(rows.values());
    }

    /** The sizes at which MPI stalls or falls, and later recovers, while the raw network does neither. */
    static List<Long> dips(List<Point> mpi, List<Point> raw) {
        Map<Long, Double> rawAt = raw.stream()
                .collect(Collectors.toMap(Point::bytes, point -> point.figure().best()));
        List<Long> dips = new ArrayList<>();
        for (int i = 1; i < mpi.size(); i++) {
            Point before = mpi.get(i - 1);
            Point here = mpi.get(i);
            double doubt = 1 + here.figure().spread() + before.figure().spread();
            double growth = doubt * here.figure().best() / before.figure().best();
            double rawGrowth =
                    rawAt.getOrDefault(here.bytes(), 0.0) / rawAt.getOrDefault(before.bytes(), Double.MAX_VALUE);
            boolean recovers = mpi.stream()
                    .skip(i)
                    .anyMatch(
                            later -> later.figure().best() > 1.3 * here.figure().best());
            if (growth < 1.05 && rawGrowth > 0.9 && growth < 0.75 * rawGrowth && recovers) {
                dips.add(here.bytes());
            }
        }
        return dips;
    }
}
