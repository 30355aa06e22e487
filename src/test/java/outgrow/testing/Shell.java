package outgrow.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs commands in one directory, each with a time limit. A list among the words is spliced in. */
public record Shell(Path directory, Map<String, String> settings, String input) {
    public static final Path ROOT = Path.of("").toAbsolutePath();

    /** For what is built once for many tests. Two JVMs run tests at a time, and each has its own. */
    public static final Path BUILT = ROOT.resolve("target/subjects").resolve(System.getProperty("fork", "1"));

    /** The product: as scripts/test has just built it, which starts sooner, or else its classes. */
    public static final List<String> OUTGROW = flatten(List.of(
            Path.of(System.getProperty("java.home"), "bin/java"),
            List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "--enable-native-access=ALL-UNNAMED",
                    "-Doutgrow.home=" + ROOT),
            Boolean.getBoolean("outgrow.built")
                    ? List.of(
                            "-Xlog:disable",
                            "-XX:AOTCache=" + ROOT.resolve("target/outgrow.aot"),
                            "-jar",
                            ROOT.resolve("target/outgrow.jar"))
                    : List.of("-cp", System.getProperty("java.class.path"), "outgrow.cli.Main")));

    public static final String CLANG = System.getenv().getOrDefault("OUTGROW_CLANG", "clang-22");

    private static final int TIME_LIMIT_SECONDS = 120;

    /** Lets Open MPI 4 and 5 run anywhere, and keeps them on this machine. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT", "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
            "OMPI_MCA_rmaps_base_oversubscribe", "1",
            "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
            "OMPI_MCA_odls_base_sigkill_timeout", "0",
            "OMPI_MCA_pml", "ob1",
            "OMPI_MCA_btl", "self,vader",
            "OMPI_MCA_oob_tcp_if_include", "lo",
            "OMP_DYNAMIC", "false",
            "OMP_NUM_THREADS", "1");

    public static Shell in(Path directory) {
        try {
            return new Shell(Files.createDirectories(directory), DEFAULTS, "")
                    // MPICH would spin while the rank that it waits for has no core.
                    .with("MPIR_CVAR_CH4_PROGRESS_THROTTLE", 1)
                    .with("MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", 64)
                    // Looking for devices takes a third of a short job's time.
                    .with("HWLOC_COMPONENTS", "-x86,-linuxio")
                    .with("HWLOC_PLUGINS_PATH", "/nonexistent")
                    .with("OUTGROW_FOOTPRINTS", "check")
                    .with("OUTGROW_SMALL_REGIONS", "spread");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Shell with(String name, Object value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(name, value.toString());
        return new Shell(directory, more, input);
    }

    public Shell withInput(String text) {
        return new Shell(directory, settings, text);
    }

    public Outcome outgrow(Object... words) {
        return run(OUTGROW, List.of(words));
    }

    /** Stock clang with its own OpenMP. */
    public Outcome clang(Object... words) {
        return run(CLANG, List.of(words));
    }

    public Outcome mpirun(int ranks, Object... words) {
        return run("mpirun", "-n", ranks, List.of(words));
    }

    /** For its serial build, or its Fortran 77 interface. */
    public void assumeDebiansNetcdf() {
        assumeTrue(run("nc-config", "--prefix").out().equals("/usr\n"), "another netCDF is in use");
    }

    public Path write(String name, String text) {
        try {
            Path file = directory.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Outcome run(Object... words) {
        try {
            Path in = Files.writeString(Files.createTempFile("test", ".in"), input);
            Path out = Files.createTempFile("test", ".out");
            Path err = Files.createTempFile("test", ".err");
            ProcessBuilder builder = new ProcessBuilder(flatten(List.of(words)))
                    .directory(directory.toFile())
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().putAll(settings);
            Outcome outcome = new Outcome(await(builder), Files.readString(out), Files.readString(err));
            for (Path file : List.of(in, out, err)) {
                Files.delete(file);
            }
            return outcome;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static int await(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError("ran out of time: " + builder.command());
        }
        return process.exitValue();
    }

    private static List<String> flatten(List<?> words) {
        List<String> flat = new ArrayList<>();
        for (Object word : words) {
            flat.addAll(word instanceof List<?> list ? flatten(list) : List.of(word.toString()));
        }
        return flat;
    }
}
