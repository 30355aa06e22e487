package outgrow.netcdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Metrics;
import outgrow.testing.Metrics.Rank;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** Serial netCDF calls give the serial library's files and statuses, and no rank holds or forwards a whole variable. */
class ParallelIoTest {
    private static final String PROGRAMS = "src/test/c/netcdf/";
    private static final long MIB = 1 << 20;
    private static final int CDF5 = 0x20;
    private static final int NETCDF4 = 0x1000;
    private static final int FAILED = 3;

    @TempDir
    Path directory;

    private Shell withTinyRequestsShared() {
        return Shell.in(directory).with("OUTGROW_NETCDF_SMALL", 64);
    }

    private static Path program(String name) {
        return Subject.of(PROGRAMS + name + ".c").distributed();
    }

    static Stream<Arguments> everyTypeAndShape() {
        return Stream.of("classic", "64bit", "cdf5", "netcdf4", "netcdf4-classic")
                .flatMap(format -> IntStream.rangeClosed(1, 4).mapToObj(ranks -> Arguments.of(format, ranks)));
    }

    @ParameterizedTest(name = "{0} on {1} ranks")
    @MethodSource
    void everyTypeAndShape(String format, int ranks) {
        Subject.of(PROGRAMS + "shapes.c").assertAgrees(withTinyRequestsShared(), ranks, ranks, format);
    }

    @ParameterizedTest(name = "mode {0} on {1} ranks with a team of {2}, {3}")
    @CsvSource({
        "0, 1, 2, collective",
        "0, 2, 2, collective",
        "0x20, 3, 5, independent",
        "0x200, 4, 2, collective",
        "0x1000, 1, 1, collective",
        "0x1000, 2, 4, independent",
        "0x1000, 3, 3, collective",
        "0x1100, 4, 4, collective"
    })
    void whatModelsDoToFiles(String mode, int ranks, int team, String access) {
        Shell shell =
                Shell.in(directory).with("OUTGROW_NETCDF_SMALL", "16K").with("OUTGROW_COMPRESS", "*:access=" + access);
        Subject.of(PROGRAMS + "history.c").assertAgrees(shell, ranks, team, mode);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void randomCalls(int ranks) {
        Subject.of(PROGRAMS + "random_calls.c")
                .assertAgrees(withTinyRequestsShared(), ranks, ranks, 40 * ranks, 40 * ranks + 40);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rename", "stride", "gap", "no_fill", "exit"})
    void unusualHandling(String deed) {
        for (int mode : new int[] {CDF5, NETCDF4}) {
            Shell shell = Shell.in(directory).with("OUTGROW_NETCDF_CHECKS", "off");
            Subject.of(PROGRAMS + "mishandled.c").assertAgrees(shell, 2, 2, mode, deed);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, CDF5, NETCDF4})
    void copyingVariables(int mode) {
        Shell shell = withTinyRequestsShared();
        shell.write("in.cdl", """
                netcdf in {
                dimensions: time = unlimited; x = 20; y = 2;
                variables: double h(time, x); h:_FillValue = -1.; char name(y); int scalar; uint64 wide(y); string s(y);
                data: h = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21; name = "ab";
                    scalar = 4; wide = 5, 6; s = "one", "two";
                }""");
        shell.run("ncgen", "-4", "in.cdl").expectSuccess();
        Subject.of(PROGRAMS + "copy_var.c").assertAgrees(shell, 3, 3, directory.resolve("in.nc"), "out.nc", mode);
    }

    static Stream<Arguments> anAwkwardPathDoesNotFunnel() {
        return Stream.of(
                Arguments.of("out_00:00.nc", CDF5),
                Arguments.of("12:00/out.nc", CDF5),
                Arguments.of("out_00:00.nc", NETCDF4),
                Arguments.of("deep down/".repeat(40) + "out.nc", CDF5),
                Arguments.of("long".repeat(63) + ".nc", NETCDF4));
    }

    @ParameterizedTest(name = "{0} with mode {1}")
    @MethodSource
    void anAwkwardPathDoesNotFunnel(String path, int mode) throws IOException {
        Files.createDirectories(directory.resolve(path).getParent());
        Metrics metrics = Metrics.of(Shell.in(directory), 2, program("field"), path, mode, 2000, 2000, 2);
        assertThat(metrics.total(Rank::bytesSent)).isLessThan(4 * MIB);
        assertThat(directory).isDirectoryNotContaining("glob:**/.outgrow*");
    }

    @Test
    void fortran() {
        Subject.of("src/test/fortran/programs/history.f90").assertAgrees(withTinyRequestsShared(), 3, 3);
    }

    @Test
    void fortran77() {
        Shell.in(directory).assumeDebiansNetcdf();
        assumeTrue(Files.exists(Path.of("/usr/include/netcdf.inc")), "netCDF-Fortran is not installed");
        Subject.of("src/test/fortran/netcdf/old_interface.f").assertAgrees(withTinyRequestsShared(), 3, 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ferret-vis/data/coads_climatology.cdf",
                "ferret-vis/data/ocean_atlas_subset.nc",
                "ncarg/data/nug/triangular_grid_ICON.nc",
                "ncarg/data/cdf/nc4uvt.nc"
            })
    void realFiles(String name) {
        Path file = Path.of("/usr/share", name);
        assumeTrue(Files.exists(file), "Debian's ferret-datasets and libncarg-data are not installed");
        Subject.of(PROGRAMS + "copy.c").assertAgrees(withTinyRequestsShared(), 3, 3, file, "copy.nc");
    }

    @ParameterizedTest(name = "mode {0} with {1} records")
    @CsvSource({"32, 0", "32, 1", "4096, 0", "4096, 1"})
    void aProgramWithoutOpenMpDividesItsData(int mode, int records) throws IOException {
        long bytes = 6000L * 6000 * Float.BYTES;
        Shell shell = Shell.in(directory);
        shell.run(program("field"), "in.nc", mode, 6000, 6000, records).expectSuccess();
        Metrics metrics = Metrics.of(shell, 4, program("copy"), "in.nc", "out.nc", "staged");
        assertThat(metrics.total(Rank::bytesSent)).isLessThan(bytes / 10);
        assertThat(metrics.ranks())
                .allSatisfy(rank -> assertThat(rank.peakBytes()).isBetween(3 * bytes / 4, 3 * bytes / 4 + 160 * MIB));
        assertThat(Files.size(directory.resolve("out.nc"))).as("no holes").isBetween(bytes, bytes + bytes / 100);
    }

    @Test
    void aSerialLibraryStreamsAndSaysSoOnce() throws IOException {
        Shell.in(directory).assumeDebiansNetcdf();
        Path config = Path.of("/usr/bin/nc-config");
        Shell shell = Shell.in(directory);
        assumeTrue(shell.run(config, "--has-parallel").out().startsWith("no"));
        shell.with("OUTGROW_NC_CONFIG", config)
                .outgrow("cc", "-O2", Shell.ROOT.resolve(PROGRAMS + "field.c"), "-lm", "-lnetcdf")
                .expectSuccess();
        Outcome outcome = shell.mpirun(3, "./a.out", "ours.nc", CDF5, 2000, 1000, 3);
        assertThat(outcome.err()).containsOnlyOnce("has no parallel I/O for classic files");
        shell.run(Subject.of(PROGRAMS + "field.c").stock(), "stock.nc", CDF5, 2000, 1000, 3)
                .expectSuccess();
        assertThat(directory.resolve("ours.nc")).hasSameBinaryContentAs(directory.resolve("stock.nc"));
    }

    /** The limit on a file's size stands for the disk. It lies beyond rank 0's part of the first record. */
    @ParameterizedTest(name = "mode {0} with {1} records and {2}")
    @CsvSource({"32, 0, keep", "32, 3, keep", "4096, 0, keep", "4096, 3, keep", "4096, 9, zstd=-9"})
    void aFullDiskIsAnErrorStatus(int mode, int records, String rule) {
        Outcome outcome = Shell.in(directory)
                .with("OUTGROW_COMPRESS", "*:" + rule)
                .mpirun(3, "prlimit", "--fsize=" + 20 * MIB, program("field"), "out.nc", mode, 3000, 3000, records);
        assertThat(outcome.out()).as(outcome.err()).startsWith(mode == NETCDF4 ? "status -101" : "status 27");
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(FAILED);
    }

    @Test
    void openingAFileAgainAndAgainTakesNoMemory() {
        String kibibytes =
                Shell.in(directory).mpirun(1, program("reopened"), 3000).expectSuccess();
        assertThat(Long.parseLong(kibibytes.strip())).isLessThan(1024);
    }

    @ParameterizedTest
    @ValueSource(ints = {CDF5, NETCDF4})
    void anUnwritablePathIsAnErrorStatus(int mode) {
        Subject.of(PROGRAMS + "field.c").assertAgrees(Shell.in(directory), 3, 3, "absent/out.nc", mode, 900, 900, 1);
    }

    @ParameterizedTest(name = "mode {0} with {1} records")
    @CsvSource({"0, 0, -64", "512, 2, -64", "32, 2, -64", "4096, 2, -101"})
    void aTruncatedInputIsAnErrorStatus(int mode, int records, int status) throws IOException {
        Shell shell = Shell.in(directory);
        shell.run(program("field"), "in.nc", mode, 900, 900, records).expectSuccess();
        try (RandomAccessFile file =
                new RandomAccessFile(directory.resolve("in.nc").toFile(), "rw")) {
            file.setLength(file.length() - 1);
        }
        Outcome outcome = shell.mpirun(3, program("copy"), "in.nc", "out.nc");
        assertThat(outcome.out()).as(outcome.err()).startsWith("status " + status);
        assertThat(outcome.status()).isEqualTo(FAILED);
    }
}
