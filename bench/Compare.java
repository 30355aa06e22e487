import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Times Outgrow beside the MPI ports and stock OpenMP, and measures its memory. Run it through bench/run. */
public final class Compare {
    private static final String USAGE = """
            usage: bench/run [--rounds N] [--ranks P] [--tcp] ['PROGRAM ARGUMENTS'...]
              With no program, runs the standard cases, and measures barriers and memory. --tcp sends messages through loopback.
                   bench/run --scale
              Counts the messages and bytes of a sweep on 2 to 32 ranks. It needs 5 GiB.
                   bench/run --profile [--rounds N] ['PROGRAM ARGUMENTS'...]
              Times what tracing adds, and the analysis of 12 million records.""";

    private static final List<String> SPEED_CASES = List.of(
            "jacobi 4000 100",
            "shallow_water 3000 150 0 -",
            "cg 130 100",
            "jacobi 500 3000",
            "shallow_water 400 8000 0 -");

    private static final String LONG_TRACE = "shallow_water 400 125000 0 -";
    private static final int RECORD_BYTES = 40;

    private record MemoryCase(String command, long dataBytes) {}

    private static final List<MemoryCase> MEMORY_CASES = List.of(
            new MemoryCase("jacobi 8000 4", 2L * 8000 * 8000 * Double.BYTES),
            new MemoryCase("shallow_water 7000 4 0 -", 5L * 7002 * 7002 * Float.BYTES));
    private static final int MEMORY_RANKS = 4;
    private static final double MIB = 1 << 20;

    /** The last is the MPI port again: its ratio to itself shows the noise. */
    private static final List<String> BUILDS = List.of("outgrow", "mpi", "openmp", "mpi");

    private static final Pattern MICROSECONDS = Pattern.compile("region ([\\d.]+)\\s+barrier ([\\d.]+)");
    private static final Pattern SECONDS = Pattern.compile("seconds ([\\d.]+)");

    private int rounds = 11;
    private int ranks = 2;
    private boolean tcp;
    private boolean profiling;

    private Compare() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Locale.setDefault(Locale.ROOT);
        Compare compare = new Compare();
        List<String> cases = compare.parse(arguments);
        if (compare.profiling) {
            compare.timeProfiling(cases.isEmpty() ? SPEED_CASES : cases);
            return;
        }
        System.out.println("| case | Outgrow | MPI port | OpenMP | Outgrow / MPI | Outgrow / OpenMP | MPI / MPI |");
        System.out.println("|---|---|---|---|---|---|---|");
        for (String command : cases.isEmpty() ? SPEED_CASES : cases) {
            compare.time(command);
        }
        if (cases.isEmpty()) {
            compare.timeSynchronisation();
            System.out.printf(
                    "%n| case | data | largest of %d ranks | 1.15 × data / P + 96 MiB |%n|---|---|---|---|%n",
                    MEMORY_RANKS);
            for (MemoryCase memoryCase : MEMORY_CASES) {
                compare.weigh(memoryCase);
            }
        }
    }

    private List<String> parse(String[] arguments) {
        List<String> cases = new ArrayList<>();
        for (int i = 0; i < arguments.length; i++) {
            boolean numberFollows = i + 1 < arguments.length && arguments[i + 1].matches("[1-9]\\d{0,5}");
            if (arguments[i].equals("--rounds") && numberFollows) {
                rounds = Integer.parseInt(arguments[++i]);
            } else if (arguments[i].equals("--ranks") && numberFollows) {
                ranks = Integer.parseInt(arguments[++i]);
            } else if (arguments[i].equals("--tcp")) {
                tcp = true;
            } else if (arguments[i].equals("--profile")) {
                profiling = true;
            } else if (arguments[i].matches("(jacobi|shallow_water|cg) .*")) {
                cases.add(arguments[i]);
            } else {
                System.err.println(USAGE);
                System.exit(arguments[i].equals("--help") ? 0 : 2);
            }
        }
        return cases;
    }

    /** Each round runs every build once, in rotating order. */
    private double[][] alternate(String command, List<String> builds) throws IOException, InterruptedException {
        double[][] seconds = new double[builds.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < builds.size(); turn++) {
                int build = (round + turn) % builds.size();
                Matcher clock = SECONDS.matcher(run(launcherFor(builds.get(build)), command, builds.get(build)));
                seconds[build][round] = Double.parseDouble(
                        clock.results().findFirst().orElseThrow().group(1));
            }
        }
        return seconds;
    }

    private void timeProfiling(List<String> cases) throws IOException, InterruptedException {
        System.out.println("| case | plain | traced / plain | plain / plain |\n|---|---|---|---|");
        for (String command : cases) {
            double[][] seconds = alternate(command, List.of("outgrow", "profile", "outgrow"));
            System.out.printf(
                    "| `%s` | %.2f s | %.2f | %.2f |%n",
                    command, median(seconds[0]), ratio(seconds[1], seconds[0]), ratio(seconds[2], seconds[0]));
        }
        run(launcherFor("profile"), LONG_TRACE, "profile");
        long records = (Files.size(Path.of("trace/0.trace")) + Files.size(Path.of("trace/1.trace"))) / RECORD_BYTES;
        String format = "%.1f million records are analysed in %%e s and %%M KiB.".formatted(records / 1e6);
        new ProcessBuilder("time", "-f", format, "../../outgrow", "profile", "--from", "trace")
                .inheritIO()
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    /** A ratio is the median of the rounds' ratios. */
    private void time(String command) throws IOException, InterruptedException {
        double[][] seconds = alternate(command, BUILDS);
        System.out.printf(
                "| `%s` | %.2f s | %.2f s | %.2f s | %.2f | %.2f | %.2f |%n",
                command,
                median(seconds[0]),
                median(seconds[1]),
                median(seconds[2]),
                ratio(seconds[0], seconds[1]),
                ratio(seconds[0], seconds[2]),
                ratio(seconds[3], seconds[1]));
    }

    private void timeSynchronisation() throws IOException, InterruptedException {
        double[] region = new double[rounds];
        double[] barrier = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            List<String> launcher = new ArrayList<>(List.of("env", "OUTGROW_SMALL_REGIONS=spread"));
            launcher.addAll(launcherFor("outgrow"));
            String output = run(launcher, "synchronisation 100000", "outgrow");
            MatchResult figures =
                    MICROSECONDS.matcher(output).results().findFirst().orElseThrow();
            region[round] = Double.parseDouble(figures.group(1));
            barrier[round] = Double.parseDouble(figures.group(2));
        }
        System.out.printf("%nA region takes %.1f µs, and a barrier %.1f µs.%n", median(region), median(barrier));
    }

    private List<String> launcherFor(String build) {
        return build.equals("openmp")
                ? List.of("env", "OMP_NUM_THREADS=" + ranks, "OMP_PROC_BIND=true")
                : List.of(
                        "env",
                        "OUTGROW_TRACE=" + (build.equals("profile") ? "trace" : ""),
                        "mpirun",
                        "-n",
                        Integer.toString(ranks),
                        "--bind-to",
                        "core");
    }

    /** From outside: the kernel's own peak for each process, as GNU time reports it. */
    private void weigh(MemoryCase memoryCase) throws IOException, InterruptedException {
        Path peaks = Files.writeString(Path.of("peaks.txt"), "");
        List<String> launcher = List.of(
                "mpirun",
                "-n",
                Integer.toString(MEMORY_RANKS),
                "--oversubscribe",
                "time",
                "-a",
                "-o",
                peaks.toString(),
                "-f",
                "%M");
        run(launcher, memoryCase.command(), "outgrow");
        long kibibytes = Files.readAllLines(peaks).stream()
                .mapToLong(Long::parseLong)
                .max()
                .orElseThrow();
        double data = memoryCase.dataBytes() / MIB;
        System.out.printf(
                "| `%s` | %.0f MiB | %.0f MiB | %.0f MiB |%n",
                memoryCase.command(), data, kibibytes / 1024.0, 1.15 * data / MEMORY_RANKS + 96);
    }

    /** Returns what the program wrote to standard error. */
    private String run(List<String> launcher, String command, String build) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(launcher);
        words.addAll(List.of(("./" + command.replaceFirst(" ", "." + build + " ")).split(" +")));
        ProcessBuilder builder = new ProcessBuilder(words).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .putAll(Map.of(
                        "OMPI_ALLOW_RUN_AS_ROOT", "1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                        "OMPI_MCA_pml", "ob1",
                        "OMPI_MCA_btl", tcp ? "self,tcp" : "self,vader",
                        "OMPI_MCA_btl_tcp_if_include", "lo",
                        "OMP_NUM_THREADS", "1",
                        // Outgrow asks for huge pages, so the peers' malloc does too.
                        "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"));
        Process process = builder.start();
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(words + " failed:\n" + errors);
        }
        return errors;
    }

    private static double ratio(double[] above, double[] below) {
        return median(IntStream.range(0, above.length)
                .mapToDouble(i -> above[i] / below[i])
                .toArray());
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
