package outgrow.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Shell;

class ComparisonTest {
    private static final String DATASET = """
        netcdf any {
        dimensions: y = 2, x = 2;
        variables:
            double height(y, x);
                height:units = "1.0 m";
                height:scale = 1.5f;
            float mass;
            int count;
        data:
            height = 1.25, NaN, 3e12, 4.5;
            mass = 20000000;
            count = 1000000000;
        }
        """;

    private Optional<List<String>> ncdump = Optional.of(List.of("ncdump"));
    private Shell stock;
    private Shell distributed;

    @BeforeEach
    void makeDirectories(@TempDir Path directory) {
        stock = Shell.in(directory.resolve("stock"));
        distributed = Shell.in(directory.resolve("distributed"));
    }

    @Test
    void ignoredLinesAreSkippedButCounted() throws IOException {
        stock.write("log", "took 3 µs\ntook 4 µs\n1.0\nend\n");
        distributed.write("log", "1.00000001\ntook 9 µs\nEnd\n");
        assertThat(differences()).containsExactly(new Difference("log, line 4", "end", "End"));
    }

    @Test
    void aShorterTextIsOneDifference() throws IOException {
        stock.write("log", "a\n");
        distributed.write("log", "a\n\nb\nc\n");
        assertThat(differences()).containsExactly(new Difference("log, line 2", "(no more lines)", ""));
    }

    @Test
    void onlyTheFirstDifferencesOfAFileAreListed() throws IOException {
        stock.write("log", "a\n".repeat(100));
        distributed.write("log", "b\n".repeat(100));
        assertThat(differences())
                .extracting(Difference::place)
                .containsExactly("log, line 1", "log, line 2", "log, line 3");
    }

    @Test
    void aLongLineIsShownWhereItDiffers() throws IOException {
        stock.write("row", "1.0 ".repeat(500) + "2.0" + " 1.0".repeat(500));
        distributed.write("row", "1.0 ".repeat(500) + "3.0" + " 1.0".repeat(500));
        assertThat(differences().getFirst().distributed()).contains("3.0").hasSizeLessThan(110);
    }

    @Test
    void binaryFilesHaveNoTolerance() throws IOException {
        stock.write("raw", "\0 1.00000001");
        distributed.write("raw", "\0 1.00000002");
        assertThat(differences()).containsExactly(new Difference("raw, byte 11", "0x31", "0x32"));
    }

    @Test
    void whatOnlyOneRunMadeIsNamed() throws IOException {
        stock.write("out/one", "");
        distributed.write("out/other", "");
        Files.createSymbolicLink(stock.directory().resolve("latest"), Path.of("out/one"));
        distributed.write("latest", "");
        assertThat(differences())
                .containsExactly(
                        new Difference("latest", "a link to out/one", "a file"),
                        new Difference("out/one", "a file", "(does not exist)"),
                        new Difference("out/other", "(does not exist)", "a file"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "64-bit offset", "cdf5", "netCDF-4"})
    void netcdfDataHasTheTolerance(String format) throws IOException {
        writeDataset(stock, format, DATASET);
        writeDataset(
                distributed,
                format,
                DATASET.replace("1.25", "1.2500001")
                        .replace("3e12", "3000000000001.")
                        .replace("20000000;", "20000002;"));
        assertThat(differences()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        4.5          | 4.6           | result, variable height(1,1)
        NaN          | 2             | result, variable height(0,1)
        1000000000   | 1000000001    | result, variable count(0)
        1.0 m        | 1.00000001 m  | result, header
        1.5f         | 1.6f          | result, header
        1.5f         | 1.5           | result, header
        float mass   | double mass   | result, header
        x = 2;       | x = 2, z = 1; | result, header
        """)
    void netcdfDifferencesAreNamed(String original, String changed, String place) throws IOException {
        writeDataset(stock, "netCDF-4", DATASET);
        writeDataset(distributed, "netCDF-4", DATASET.replace(original, changed));
        assertThat(differences()).extracting(Difference::place).startsWith(place);
    }

    @Test
    void brokenNetcdfFilesDoNotAgreeByDefault() throws IOException {
        stock.write("result", "CDF\1 one line that is no header");
        distributed.write("result", "CDF\1 two lines that are no header");
        assertThat(differences())
                .extracting(Difference::place)
                .containsExactly("result (which ncdump cannot read), byte 5");
        ncdump = Optional.empty();
        assertThat(differences())
                .extracting(Difference::place)
                .containsExactly("result (ncdump was not found), byte 5");
    }

    private static void writeDataset(Shell shell, String format, String text) {
        shell.withInput(text).run("ncgen", "-k", format, "-o", "result").expectSuccess();
    }

    private List<Difference> differences() throws IOException {
        return new Comparison(new Tolerance(1e-6), List.of(Pattern.compile("\\d µs")), ncdump)
                .ofDirectories(stock.directory(), distributed.directory());
    }
}
