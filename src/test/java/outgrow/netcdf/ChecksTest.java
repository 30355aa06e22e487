package outgrow.netcdf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** OUTGROW_NETCDF_CHECKS, and the help on all settings. */
class ChecksTest {
    private static final String IN_C = "src/test/c/netcdf/careless.c";

    @TempDir
    Path directory;

    private Outcome run(String source, String checks) {
        return Shell.in(directory)
                .with("OUTGROW_NETCDF_CHECKS", checks)
                .mpirun(2, Subject.of(source).distributed());
    }

    private static List<String> findings(Outcome outcome) {
        return outcome.err()
                .lines()
                .filter(line -> line.startsWith("outgrow: "))
                .map(line -> line.replaceFirst("outgrow: (\\w+): (?:\\S*/)?(.*?)\\. [A-Z].*", "$1 $2"))
                .toList();
    }

    @Test
    void eachMistakeIsNamedOnceAndTheDataSurvives() {
        Outcome outcome = run(IN_C, "warn");
        assertThat(outcome.expectSuccess()).isEqualTo("2\ndone\n");
        assertThat(findings(outcome))
                .containsExactlyInAnyOrder(
                        "warning careless.c:10: the input file absent.nc does not exist",
                        "warning careless.c:16: nc_def_var failed (NetCDF: String match to name in use), and the program ignores it",
                        "warning careless.c:21: the call writes 400 bytes, but its buffer has no more than 396",
                        "warning careless.c:23: the call writes 400 bytes, but its buffer has no more than 160",
                        "warning careless.c:27: nc_inq_varid failed (NetCDF: Variable not found), and the program ignores it",
                        "warning careless.c:12: careless.nc was never closed, so Outgrow closes it");
        assertThat(Shell.in(directory).run("ncdump", "-v", "x", "careless.nc").expectSuccess())
                .contains("0, 42, 0");
    }

    @Test
    void inFortran() {
        assertThat(findings(run("src/test/fortran/netcdf/careless.f90", "warn")))
                .containsExactly(
                        "warning careless.f90:12: nf90_put_var failed (NetCDF: Operation not allowed in define mode), and the program ignores it",
                        "warning careless.f90:15: the call writes 400 bytes, but its buffer has no more than 200",
                        "warning careless.f90:9: careless.nc was never closed, so Outgrow closes it");
    }

    @ParameterizedTest
    @CsvSource({"missing, 10", "status, 16", "buffer, 21", "unclosed, 12"})
    void oneCheckAborts(String check, int line) {
        Outcome outcome = run(IN_C, "off, " + check + "=abort");
        assertThat(findings(outcome)).singleElement().asString().startsWith("error careless.c:" + line);
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void theyCanBeTurnedOff() {
        assertThat(run(IN_C, "off").err()).isEmpty();
        assertThat(run(IN_C, "status=maybe").status()).isEqualTo(2);
    }

    @Test
    void theHelpTopicsNameEverySetting() throws IOException {
        StringBuilder help = new StringBuilder();
        for (String topic : List.of("netcdf", "mpi", "openmp")) {
            help.append(Shell.in(directory).outgrow("help", topic).expectSuccess());
        }
        List<String> settings = Pattern.compile("(?<=\\{\")(OUTGROW|OMP)_\\w+")
                .matcher(Files.readString(Shell.ROOT.resolve("runtime/base/settings.c")))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(help).contains(settings).contains("lfs setstripe");
        assertThat(Shell.in(directory).outgrow("help", "lustre").status()).isEqualTo(2);
    }
}
