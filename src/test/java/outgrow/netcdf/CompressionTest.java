package outgrow.netcdf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.German;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** OUTGROW_COMPRESS. */
class CompressionTest {
    private static final int CLASSIC = 0;
    private static final int NETCDF4 = 0x1000;

    @TempDir
    Path directory;

    private Shell shell() {
        return Shell.in(directory).with("OUTGROW_NETCDF_SMALL", "64K");
    }

    private Outcome write(Shell shell, String rules, int ranks, int mode) {
        Path field = Subject.of("src/test/c/netcdf/field.c").distributed();
        return shell.with("OUTGROW_COMPRESS", rules).mpirun(ranks, field, "out.nc", mode, 300, 201, 2);
    }

    /** With what `outgrow env` prints. */
    private String dump(String arguments) {
        String exports = shell().outgrow("env").expectSuccess();
        return shell().run("sh", "-c", exports + "ncdump -n file " + arguments).expectSuccess();
    }

    private String stockDump(String arguments) {
        shell().run(Subject.of("src/test/c/netcdf/field.c").stock(), "stock.nc", NETCDF4, 300, 201, 2)
                .expectSuccess();
        return dump(arguments + " stock.nc");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h:deflate=4                        | h:_DeflateLevel = 4
            *:shuffle,deflate                  | h:_Shuffle = "true"
            ' y : keep ; h, count : zstd=7 ; ' | h:_Filter = "32015,7"
            /h:filter=32015:2                  | h:_Filter = "32015,2"
            h:bzip2=2                          | h:_Filter = "307,2"
            *:blosc=zstd:2                     | h:_Filter = "32001,2,2,4,0,2,1,5"
            *:szip=16                          | h:_Filter = "4,
            ?:chunk=40x999,deflate=1           | h:_ChunkSizes = 1, 40, 201
            h:zstd                             | h:_ChunkSizes = 1, 100, 201
            """)
    void losslessRulesKeepTheValues(String rules, String attribute) throws IOException {
        assertThat(write(shell(), rules, 3, NETCDF4).err()).isEmpty();
        assertThat(dump("-hs out.nc")).contains(attribute);
        assertThat(dump("-p 9 out.nc")).isEqualTo(stockDump("-p 9"));
        assertThat(Files.size(directory.resolve("out.nc"))).isLessThan(Files.size(directory.resolve("stock.nc")));
    }

    @ParameterizedTest
    @CsvSource({"bitgroom=3, BitGroom", "granular=3, GranularBitRound", "bitround=9, BitRound"})
    void aLossyGlobSparesCoordinatesAndIntegers(String option, String name) {
        write(shell(), "*:deflate=1," + option, 1, NETCDF4).expectSuccess();
        String onOneRank = dump("-p 9 out.nc");
        write(shell(), "*:deflate=1," + option, 3, NETCDF4).expectSuccess();
        assertThat(dump("-p 9 out.nc")).contains("h:_Quantize" + name).isEqualTo(onOneRank);
        assertThat(dataIn(dump("-p 9 -v y,longitude,count out.nc")))
                .isEqualTo(dataIn(stockDump("-p 9 -v y,longitude,count")));
        assertThat(dataIn(dump("-p 9 -v h out.nc"))).isNotEqualTo(dataIn(stockDump("-p 9 -v h")));
    }

    private static String dataIn(String dump) {
        return dump.substring(dump.indexOf("data:"));
    }

    @Test
    void aProgramReadsZstdWithNoSetUp() {
        write(shell(), "h:zstd", 2, NETCDF4).expectSuccess();
        shell().mpirun(3, Subject.of("src/test/c/netcdf/copy.c").distributed(), "out.nc", "copy.nc")
                .expectSuccess();
        assertThat(dump("-p 9 copy.nc")).isEqualTo(stockDump("-p 9"));
    }

    @Test
    void rulesApplyToCopiedVariables() {
        write(shell(), "h:keep", 2, CLASSIC).expectSuccess();
        Path copier = Subject.of("src/test/c/netcdf/copy_var.c").distributed();
        shell().with("OUTGROW_COMPRESS", "h:deflate=2")
                .mpirun(3, copier, "out.nc", "copy.nc", NETCDF4)
                .expectSuccess();
        assertThat(dump("-hs copy.nc")).contains("h:_DeflateLevel = 2");
        assertThat(dump("-p 9 copy.nc")).isEqualTo(stockDump("-p 9"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rulesAndAttributesReadAlikeInEveryLocale(boolean german) {
        String others = IntStream.range(0, 998).mapToObj(i -> i + ".125").collect(Collectors.joining(","));
        shell().write("in.cdl", """
                netcdf in { dimensions: x = 1000; variables:
                float höhe(x); höhe:missing_value = "-9.5, 7.25"; float h(x); string h:missing_value = "2.5f";
                data: höhe = -9.5, 7.25, %s; h = 2.5, 2.5, %<s; }""".formatted(others));
        shell().run("ncgen", "-4", "in.cdl").expectSuccess();
        Path copier = Subject.of("src/test/c/netcdf/copy_var.c").distributed();
        Outcome outcome = (german ? German.of(shell()) : shell())
                .with("OUTGROW_COMPRESS", "h,h*e:abs=8.5,align=1.5K")
                .mpirun(2, copier, "in.nc", "copy.nc", NETCDF4);
        assertThat(outcome.err()).isEmpty();
        assertThat(dump("copy.nc"))
                .contains("höhe:outgrow_abs = 8.5", "höhe = -9.5, 7.25, ", "h = 2.5, 2.5, ")
                .doesNotContain(" 500.125");
    }

    @Test
    void theCommandFitsRulesToVariablesAsAProgramDoes() {
        shell().write("in.cdl", """
                netcdf in { dimensions: x = 3; variables: float a(x); float b(x); double c(x);
                data: a = 1.1, 2, 3; }""");
        shell().run("ncgen", "-b", "in.cdl").expectSuccess();
        shell().outgrow("compress", "in.nc", "out.nc", "--set", "a:bitround=30;c:blosc;*:szip")
                .expectSuccess();
        assertThat(dump("-s out.nc")).contains("a = 1.1, 2, 3", "c:_Filter = \"32001,2,2,8,");
    }

    @Test
    void aClassicFileIsRefusedOrUpgraded() {
        Outcome refused = write(shell(), "h:deflate=4", 2, CLASSIC);
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).containsPattern("field.c:\\d+: .*h in out.nc.*OUTGROW_NETCDF_FORMAT=netcdf4");
        write(shell().with("OUTGROW_NETCDF_FORMAT", "netcdf4"), "h:deflate=4", 2, CLASSIC)
                .expectSuccess();
        assertThat(dump("-hs out.nc")).contains("netCDF-4 classic model", "h:_DeflateLevel = 4");
    }

    @Test
    void alignmentMovesTheData() throws IOException {
        write(shell(), "*:align=1M", 2, CLASSIC).expectSuccess();
        assertThat(Files.size(directory.resolve("out.nc"))).isEqualTo((2L << 20) + 2L * 300 * 201 * Float.BYTES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            deflate=4          | 2 | is not a rule
            h:deflate=10       | 2 | a level from 1 to 9
            h:gzip=4           | 2 | "gzip" in the rule "h:gzip=4" is not an option
            h:chunk=4y4        | 2 | as in 1x200x400
            h:filter=40000     | 2 | needs HDF5 filter 40000, which is not installed
            count:bitround=5   | 1 | only float and double
            h:szip,deflate     | 1 | netCDF refuses "deflate"
            hh:deflate=4       | 0 | applied to no variable
            *:keep;h:zstd      | 0 | follows one for *, which wins
            """)
    void mistakesAreExplained(String rules, int status, String message) {
        Outcome outcome = write(shell(), rules, 2, NETCDF4);
        assertThat(outcome.err()).containsOnlyOnce(message);
        assertThat(outcome.status()).isEqualTo(status);
    }
}
