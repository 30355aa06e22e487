package outgrow.driver;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import outgrow.diagnostics.Failure;
import outgrow.llvm.Llvm;

/** {@code outgrow doctor}: shows the tools that would be used, and tries them on a small program. */
public final class Doctor {
    private interface Check {
        String describe() throws IOException;
    }

    /** The second loop reads what the threads on other ranks have written. */
    private static final String TRIAL = """
            #include <omp.h>
            #include <stdlib.h>
            int main(int argc, char **argv) {
                long ranks = atol(argv[1]), cells = ranks << 18, wrong = 0, threads = 0;
                long *field = malloc(cells * sizeof *field);
            #pragma omp parallel num_threads(ranks) reduction(+ : wrong, threads)
                {
                    threads++;
            #pragma omp for
                    for (long i = 0; i < cells; i++) field[i] = i;
            #pragma omp for
                    for (long i = 0; i < cells; i++) wrong += field[cells - 1 - i] != cells - 1 - i;
                }
                return threads != ranks || wrong != 0;
            }
            """;

    private static final Duration LONGEST_TRIAL = Duration.ofMinutes(2);

    private final Environment environment;
    private final PrintStream out;
    private boolean healthy = true;

    private Doctor(Environment environment, PrintStream out) {
        this.environment = environment;
        this.out = out;
    }

    /** Returns whether everything that Outgrow needs is in order. With {@code hosts}, the trial has a rank on each. */
    public static boolean examine(Environment environment, PrintStream out, List<String> hosts) throws IOException {
        Doctor doctor = new Doctor(environment, out);
        doctor.show("Java", () -> System.getProperty("java.home") + " (" + Runtime.version() + ")");
        doctor.show("clang", doctor::clang);
        doctor.show("flang", doctor::flang);
        doctor.show("libLLVM", doctor::libLlvm);
        doctor.show("libclang", doctor::libclang);
        doctor.show("mpicc", () -> Mpi.find(environment).wrapper().toString());
        Optional<Path> srun = Launcher.srun(environment);
        doctor.show(
                srun.isPresent() ? "srun" : "mpirun",
                () -> srun.map(Path::toString).orElseGet(doctor::mpirun));
        doctor.show("netCDF", doctor::netcdf);
        doctor.show("cache", () -> environment.cache().toString());
        if (doctor.healthy) {
            doctor.show("trial", () -> doctor.trial(hosts));
        }
        return doctor.healthy;
    }

    private void show(String subject, Check check) throws IOException {
        String finding;
        try {
            finding = check.describe();
        } catch (Failure failure) {
            healthy = false;
            String message = String.valueOf(failure.getMessage())
                    .replace("outgrow: error: ", "")
                    .strip();
            finding = "PROBLEM: "
                    + (message.isEmpty() ? "see the messages above" : message.replace("\n", "\n" + " ".repeat(7)));
        }
        out.printf("%-8s %s%n", subject, finding);
    }

    private String clang() {
        Clang clang = Clang.find(environment);
        return clang.program() + " ("
                + clang.command().with("-dumpversion").output().orElse("unknown version") + ")";
    }

    private String flang() {
        return FlangFrontEnd.locate(environment, Clang.find(environment))
                .map(Path::toString)
                .orElse("not found. Only Fortran needs it: apt-get install flang-22, or set OUTGROW_FLANG");
    }

    private String libLlvm() {
        Path library = Clang.find(environment).library(environment);
        Llvm.load(library);
        return library.toString();
    }

    private String libclang() {
        try {
            return Clang.find(environment).libclang().toString();
        } catch (Failure missing) {
            return "not found. Only `outgrow ad` needs it: apt-get install libclang1-22";
        }
    }

    private String mpirun() {
        Path launcher = Mpi.find(environment).launcher(environment);
        return launcher + " (" + Mpi.versionOf(launcher).orElse("unknown version") + ")";
    }

    private String netcdf() {
        return Netcdf.find(environment)
                .map(netcdf -> netcdf.config() + " (" + netcdf.version().orElse("unknown version") + "; "
                        + netcdf.parallelFormats(Mpi.find(environment), environment) + ")")
                .orElse(
                        "not found. Only programs that use it need it: apt-get install libnetcdf-dev, or set OUTGROW_NC_CONFIG");
    }

    private String trial(List<String> hosts) throws IOException {
        int ranks = hosts.isEmpty() ? 2 : hosts.size();
        Launcher launcher = new Launcher(environment, ranks, OptionalInt.of(1));
        try (TemporaryDirectory scratch = TemporaryDirectory.forPrograms(environment)) {
            Path source = Files.writeString(scratch.path().resolve("trial.c"), TRIAL);
            Path program = launcher.build(List.of(source.toString()), scratch.path());
            Command.Result result = launcher.mpirunOn(hosts)
                    .with(program.toString(), Integer.toString(ranks))
                    .capture(LONGEST_TRIAL);
            if (!result.succeeded()) {
                throw Failure.of(
                        "a small program failed on " + ranks + " ranks:\n" + result.text(),
                        Launcher.remedy(environment));
            }
            return "a parallel region ran on " + ranks + " ranks" + (hosts.isEmpty() ? "" : ", one on each host");
        }
    }
}
