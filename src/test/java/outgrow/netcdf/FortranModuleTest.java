package outgrow.netcdf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Shell;

/** Builds the module with stock flang. The programs check what they read back, and ncdump what they wrote. */
class FortranModuleTest {
    private static final String FLANG = System.getenv().getOrDefault("OUTGROW_FLANG", "flang-22");
    private static final Path PROGRAMS = Shell.ROOT.resolve("src/test/fortran/netcdf");

    private static Shell shell;

    @BeforeAll
    static void compileModule(@TempDir Path directory) {
        shell = Shell.in(directory);
        shell.run(FLANG, "-c", shell.write("netcdf.f90", FortranModule.source()), PROGRAMS.resolve("checks.f90"))
                .expectSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2 -fdefault-real-8"})
    void writesAndReadsValues(String flags) {
        run("values", flags.split(" "));
        assertThat(shell.run("ncdump", "values.nc").expectSuccess())
                .containsIgnoringWhitespaces(
                        "int records(time, y, x) ;",
                        "i1 = -128, 127 ; i2 = -300, 300 ; i4 = -70000, 70000 ; i8 = -1, 9007199254740993 ;",
                        "r4 = 0.5, 1.5 ; r8 = 0.1, 1e+300 ; scalar = 2.5 ;",
                        "records = 1, 2, 3, 4, 5, 6, 10, 20, 30, -4, 50, -6 ;",
                        "interior = 7, 8, 9, 12, 13, 14 ;",
                        "names = \"east\", \"best\" ;");
    }

    @Test
    void definesAndInquires() {
        run("metadata");
        assertThat(shell.run("ncdump", "-hs", "metadata.nc").expectSuccess())
                .contains(
                        "x = 6 ;",
                        "time = UNLIMITED ;",
                        "float height(time, x) ;",
                        "height:_FillValue = -999.f ;",
                        "height:units = \"m\" ;",
                        "height:range = -1.5, 1.5 ;",
                        "height:_ChunkSizes = 1, 3 ;",
                        "height:_DeflateLevel = 4 ;",
                        "height:_Shuffle = \"true\" ;",
                        "height:_Fletcher32 = \"true\" ;",
                        "height:_Endianness = \"big\" ;",
                        "axis:unit = \"m\" ;",
                        "axis:_Storage = \"contiguous\" ;",
                        ":version = 3s ;",
                        "group: ocean {",
                        "depth:_ChunkSizes = 2 ;")
                .doesNotContain("mistake");
    }

    @Test
    void returnsErrorCodes() {
        run("errors");
        assertThat(shell.run("ncdump", "-k", "errors.nc").expectSuccess()).startsWith("64-bit offset");
    }

    @Test
    void doesNotCopyContiguousArrays() {
        assertThat(Integer.parseInt(run("large").strip()))
                .as("kilobytes of growth")
                .isLessThan(32 * 1024);
    }

    private static String run(String program, String... flags) {
        Path source = PROGRAMS.resolve(program + ".f90");
        shell.run(FLANG, List.of(flags), source, "checks.o", "netcdf.o", "-lnetcdf", "-o", program)
                .expectSuccess();
        return shell.run("./" + program).expectSuccess();
    }
}
