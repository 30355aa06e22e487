package outgrow.driver;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import outgrow.diagnostics.Failure;
import outgrow.llvm.Llvm;

/** {@code outgrow doctor}: shows the tools that would be used, and tries them on a small program. */
public final class Doctor {
    private interface Check {
        String describe() throws IOException;
    }

    private static final String TRIAL = """
            #include <omp.h>
            int main(void) {
                int threads = 0;
            #pragma omp parallel num_threads(2) reduction(+ : threads)
                threads++;
                return threads != 2;
            }
            """;

    private final Environment environment;
    private final PrintStream out;
    private boolean healthy = true;

    private Doctor(Environment environment, PrintStream out) {
        this.environment = environment;
        this.out = out;
    }

    /** Returns whether everything that Outgrow needs is in order. */
    public static boolean examine(Environment environment, PrintStream out) throws IOException {
        Doctor doctor = new Doctor(environment, out);
        doctor.show("Java", () -> System.getProperty("java.home") + " (" + Runtime.version() + ")");
        doctor.show("clang", doctor::clang);
        doctor.show("flang", doctor::flang);
        doctor.show("libLLVM", doctor::libLlvm);
        doctor.show("mpicc", () -> Mpi.find(environment).wrapper().toString());
        doctor.show("mpirun", doctor::mpirun);
        doctor.show("netCDF", doctor::netcdf);
        doctor.show("cache", () -> environment.cache().toString());
        if (doctor.healthy) {
            doctor.show("trial", doctor::trial);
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

    private String trial() throws IOException {
        try (TemporaryDirectory scratch = TemporaryDirectory.create()) {
            Path source = Files.writeString(scratch.path().resolve("trial.c"), TRIAL);
            int status = new Launcher(environment, 2, OptionalInt.empty()).run(List.of(source.toString()), List.of());
            if (status != 0) {
                throw Failure.reported(status);
            }
            return "a parallel region ran on 2 ranks";
        }
    }
}
