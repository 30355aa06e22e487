package outgrow.compress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

/** `outgrow compress`, `decompress` and `pattern`, and the codec's other ways into a file. */
class CompressCommandTest {
    private static final Path RESOURCES = Shell.ROOT.resolve("src/test/resources");
    private static final String FIELD = "values";

    @TempDir
    Path directory;

    private Shell shell() {
        return Shell.in(directory);
    }

    private String outgrow(Object... words) {
        return shell().outgrow(words).expectSuccess();
    }

    private Outcome withPlugins(String command) {
        return shell().run("sh", "-c", outgrow("env") + command);
    }

    private String dump(String arguments) {
        return withPlugins("ncdump -n file " + arguments).expectSuccess();
    }

    private long sizeOf(String name) throws IOException {
        return Files.size(directory.resolve(name));
    }

    private FloatBuffer valuesIn(String file, String variable) throws IOException {
        outgrow("decompress", file, "values.raw", "--variable", variable);
        return ByteBuffer.wrap(Files.readAllBytes(directory.resolve("values.raw")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer();
    }

    private double largestError(String before, String after, String variable) throws IOException {
        FloatBuffer wanted = valuesIn(before, variable);
        FloatBuffer got = valuesIn(after, variable);
        assertThat(got.limit()).isEqualTo(wanted.limit());
        return IntStream.range(0, got.limit())
                .mapToDouble(i -> Math.abs((double) got.get(i) - wanted.get(i)))
                .max()
                .orElseThrow();
    }

    private void makePattern() {
        outgrow("pattern", "waves", "in.nc", "--shape", "6x150x170", "--noise", 0.001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--threads=1", "--threads=3", "--portable"})
    void theBoundHoldsAndTheFileShrinks(String option) throws IOException {
        makePattern();
        assertThat(outgrow("compress", "in.nc", "out.nc", "--set", "*:abs=0.01,chunk=1x64x64", option))
                .containsPattern(FIELD + " +612000 .* 0\\.00[5-9]");
        assertThat(largestError("in.nc", "out.nc", FIELD)).isBetween(0.005, 0.01);
        assertThat(sizeOf("out.nc")).isLessThan(sizeOf("in.nc") / 3);
        assertThat(shell().run("ncdump", "out.nc").status() == 0)
                .as("readable with no plugin")
                .isEqualTo(option.equals("--portable"));
    }

    @Test
    void filesAsUsersHaveThem() {
        shell().run("ncgen", "-4", "-o", "in.nc", RESOURCES.resolve("compress/awkward.cdl"))
                .expectSuccess();
        outgrow("compress", "in.nc", "exact.nc", "--set", "*:lossless");
        assertThat(dump("exact.nc").replaceAll(".*:outgrow_.*\n", "")).isEqualTo(dump("in.nc"));
        outgrow("compress", "exact.nc", "out.nc", "--set", "packed:abs=0.1;*:abs=0.5", "--portable");
        String kept = "-v time,x,latitude,counts,names,code,pairs,skies,rows,inherited ";
        assertThat(dump(kept + "out.nc").replaceAll(".*:outgrow_.*\n", "")).isEqualTo(dump(kept + "in.nc"));
        assertThat(dump("out.nc")).contains("holes:outgrow_abs = 0.5", "-999.25, NaNf, Infinityf", "_, 4");
    }

    @Test
    void packedValuesKeepTheirUnpackedBound() throws IOException {
        List<String> numbers =
                IntStream.range(0, 4000).mapToObj(i -> "" + (i * 7 % 3001)).toList();
        shell().write("in.cdl", """
                netcdf in { dimensions: x = 4000 ; variables: short t(x) ; t:scale_factor = 0.01 ; t:add_offset = 273. ;
                data: t = %s ; }""".formatted(String.join(",", numbers)));
        shell().run("ncgen", "-o", "in.nc", "in.cdl").expectSuccess();
        outgrow("compress", "in.nc", "out.nc", "--set", "t:abs=0.055");
        outgrow("decompress", "out.nc", "t.raw");
        ByteBuffer got =
                ByteBuffer.wrap(Files.readAllBytes(directory.resolve("t.raw"))).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(IntStream.range(0, 4000)
                        .map(i -> Math.abs(got.getShort(2 * i) - i * 7 % 3001))
                        .max())
                .hasValue(5);
    }

    private String python(String script) {
        assumeTrue(
                shell().run("sh", "-c", "/usr/bin/python3 -c 'import netCDF4'").status() == 0);
        shell().write("script.py", "from netCDF4 import Dataset\n" + script);
        return withPlugins("/usr/bin/python3 script.py").expectSuccess();
    }

    @Test
    void whatWasNeverWrittenStaysSo() {
        python("""
                with Dataset('in.nc', 'w') as file:
                    file.createDimension('a', None), file.createDimension('b', None)
                    file.createVariable('full', 'f4', ('a', 'b'))[:3, :3] = 7
                    file.createVariable('short', 'f4', ('a', 'b'))[:2, :2] = [[1, 2], [3, 4]]
                """);
        outgrow("compress", "in.nc", "out.nc", "--set", "*:lossless,chunk=2x2");
        assertThat(python("""
                with Dataset('out.nc', 'a') as file:
                    print(file['short'][:].tolist())
                    file['full'][4, 0] = 8
                    print(file['full'][:, 0].tolist())
                """).lines())
                .containsExactly(
                        "[[1.0, 2.0, None], [3.0, 4.0, None], [None, None, None]]", "[7.0, 7.0, 7.0, None, 8.0]");
    }

    @Test
    void aBlankLineInOneColumnIsAValue() throws IOException {
        shell().write("in.csv", "v\n1\n\n+inf\n\n");
        outgrow("decompress", "in.csv", "out.csv");
        assertThat(Files.readAllLines(directory.resolve("out.csv"))).containsExactly("v", "1.0", "NaN", "Infinity");
    }

    @Test
    void aRealFileWithFillValues() throws IOException {
        Path real = Path.of("/usr/share/ferret-vis/data/coads_climatology.cdf");
        assumeTrue(Files.exists(real), "Debian's ferret-datasets is not installed");
        outgrow("compress", real, "out.nc", "--set", "SST:abs=0.03;*:range=1e-3");
        assertThat(largestError(real.toString(), "out.nc", "SST")).isBetween(0.02, 0.03);
        assertThat(sizeOf("out.nc")).isLessThan(Files.size(real) / 9);
    }

    @Test
    void aTableAsSpreadsheetsSaveIt() throws IOException {
        shell().write("in.csv", "\uFEFFsep=,\r\ndepth,\"salt, psu\"\r\n1.5,35.25\r\n#N/A,34.5\r\n\r\n");
        outgrow("compress", "in.csv", "out.nc", "--set", "*:lossless");
        outgrow("decompress", "out.nc", "out.csv");
        assertThat(Files.readAllLines(directory.resolve("out.csv")))
                .containsExactly("depth,\"salt, psu\"", "1.5,35.25", ",34.5");
    }

    @Test
    void aTableAsAGermanSpreadsheetSavesIt() throws IOException {
        Files.writeString(
                directory.resolve("in.csv"), "sep=;\r\nH\u00f6he\r\n1,5\u00a0\r\n2", StandardCharsets.ISO_8859_1);
        outgrow("compress", "in.csv", "out.nc", "--set", "*:lossless");
        outgrow("decompress", "out.nc", "out.csv");
        assertThat(Files.readAllLines(directory.resolve("out.csv"))).containsExactly("H\u00f6he", "1.5", "2.0");
    }

    @Test
    void aMissingValueInTextSurvivesAGermanLocale() throws IOException {
        shell().write("in.cdl", """
                netcdf in { dimensions: x = 2; variables: float h(x); h:missing_value = "-99.5"; data: h = -99.5, 1; }
                """);
        shell().run("ncgen", "-o", "in.nc", "in.cdl").expectSuccess();
        German.of(shell())
                .outgrow("compress", "in.nc", "out.nc", "--portable", "--set", "h:abs=3.5")
                .expectSuccess();
        assertThat(shell().run("ncdump", "out.nc").out()).contains("h = -99.5,");
    }

    @Test
    void aRawArray() throws IOException {
        makePattern();
        outgrow("decompress", "in.nc", "in.raw", "--variable", FIELD);
        outgrow("compress", "in.raw", "out.nc", "--shape", "6x150x170", "--set", "*:lossless");
        outgrow("decompress", "out.nc", "out.raw");
        assertThat(directory.resolve("out.raw")).hasSameBinaryContentAs(directory.resolve("in.raw"));
    }

    @Test
    void exploringPlots() throws IOException {
        makePattern();
        outgrow("compress", "--explore", "in.nc", "plots.html");
        assertThat(Files.readString(directory.resolve("plots.html"))).contains("<svg", FIELD, "fast");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in.nc     | *:abs=-1     | a positive number
            in.nc     | *:finest=0.1 | rel
            in.nc     | absent:abs=1 | absent
            in.nc     | *tmp:abs=1   | matches no variable
            wide.csv  | *:lossless   | a double cannot hold 9007199254740993
            error.csv | *:lossless   | error.csv:2: error: '#DIV/0!' is not a number
            absent.nc | *:abs=1      | cannot read absent.nc
            bad.csv   | *:abs=1      | bad.csv:3: error: 'x' is not a number
            mixed.csv | *:lossless   | mixed.csv:3: error: the table has numbers with commas and numbers with points
            """)
    void aMistakeLeavesTheOutputAlone(String input, String rules, String message) {
        makePattern();
        shell().write("wide.csv", "a\n9007199254740993\n");
        shell().write("error.csv", "a,b\n#DIV/0!,1\n");
        shell().write("bad.csv", "a\n1\nx\n");
        shell().write("mixed.csv", "a;b\n1,5;2\n1.234;3\n");
        Path output = shell().write("out.nc", "earlier");
        Outcome outcome = shell().outgrow("compress", input, output, "--set", rules);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isPositive();
        assertThat(output).hasContent("earlier");
    }

    @Test
    void aDamagedChunkIsAnError() throws IOException {
        makePattern();
        outgrow("compress", "in.nc", "out.nc", "--set", "*:abs=0.01");
        byte[] bytes = Files.readAllBytes(directory.resolve("out.nc"));
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("OGZ") + 500] ^= 1;
        Files.write(directory.resolve("out.nc"), bytes);
        assertThat(shell().outgrow("decompress", "out.nc", "plain.nc").err()).contains("may be damaged");
        assertThat(directory.resolve("plain.nc")).doesNotExist();
    }

    @Test
    void stockToolsUseThePlugin() throws IOException {
        makePattern();
        outgrow("compress", "in.nc", "out.nc", "--set", "*:abs=0.01");
        withPlugins("nccopy -F none out.nc plain.nc").expectSuccess();
        assertThat(largestError("out.nc", "plain.nc", FIELD)).isZero();
        withPlugins("nccopy -4 -F '" + FIELD + ",45017,1,0.02d' in.nc theirs.nc")
                .expectSuccess();
        assertThat(largestError("in.nc", "theirs.nc", FIELD)).isBetween(0.01, 0.02);
        assertThat(python("print((Dataset('out.nc')['values'][:] == Dataset('plain.nc')['values'][:]).all())"))
                .isEqualTo("True\n");
    }

    @Test
    void bigEndianDataPassesThroughThePlugin() {
        python("""
                import numpy
                with Dataset('in.nc', 'w') as file:
                    file.createDimension('x', 5000)
                    values = file.createVariable('h', '>f4', ('x',), endian='big', fill_value=-9, chunksizes=[5000])
                    values[:4990] = numpy.sin(numpy.arange(4990) / 50)
                """);
        // nccopy hides the fill value from the filter, and ncgen does not.
        withPlugins("nccopy -F h,45017,1,0.02d,0d,0d,0d,0,0,0,0,1,-9d in.nc copied.nc")
                .expectSuccess();
        shell().write(
                        "in.cdl",
                        dump("-s -p 9 in.nc").replace("h:_Storage", "h:_Filter = \"45017,1,0.02d\"; h:_Storage"));
        withPlugins("ncgen -4 -o generated.nc in.cdl").expectSuccess();
        for (String name : List.of("copied.nc", "generated.nc")) {
            assertThat(dump("-hs " + name)).contains("_Endianness = \"big\"", "_Filter = \"45017");
            assertThat(python("""
                before, after = Dataset('in.nc')['h'][:], Dataset('%s')['h'][:]
                print(0.005 < abs(after - before).max() <= 0.02, (after.mask == before.mask).all())
                """.formatted(name))).isEqualTo("True True\n");
        }
    }

    /** Noise that repeats in each row, with a period that no predictor sees. */
    @Test
    void samplingFindsAChainThatDoesNotPredict() throws IOException {
        ByteBuffer values = ByteBuffer.allocate(400 * 500 * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        while (values.hasRemaining()) {
            values.putFloat(values.position() % 37 * 7919 % 1000);
        }
        Files.write(directory.resolve("in.raw"), values.array());
        List<String> array = List.of("--shape", "400x500", "--type", "float");
        outgrow("compress", "in.raw", "best.nc", array, "--set", "*:abs=0.01");
        outgrow("compress", "in.raw", "lorenzo.nc", array, "--set", "*:abs=0.01,method=lorenzo");
        assertThat(sizeOf("best.nc")).isLessThan(sizeOf("lorenzo.nc") / 2);
    }

    @Test
    void aFileOfVersion1Opens() {
        Path samples = RESOURCES.resolve("formats/codec-1");
        outgrow("decompress", samples.resolve("waves.nc"), "waves.raw");
        assertThat(directory.resolve("waves.raw")).hasSameBinaryContentAs(samples.resolve("waves.raw"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1 | abs=0.01", "3 | abs=0.01", "2 | digits=5,abs=0.01,speed=fast", "2 | abs=0.01,speed=2x"})
    void aDistributedProgramWritesAndReadsIt(int ranks, String options) throws IOException {
        Subject field = Subject.of("src/test/c/netcdf/field.c");
        shell().run(field.stock(), "stock.nc", 0x1000, 300, 201, 2).expectSuccess();
        Shell shell = shell().with("OUTGROW_NETCDF_SMALL", "64K");
        shell.with("OUTGROW_COMPRESS", "*:" + options)
                .mpirun(ranks, field.distributed(), "out.nc", 0x1000, 300, 201, 2)
                .expectSuccess();
        assertThat(dump("-hs out.nc")).contains("h:_Filter = \"45017,1,", "h:outgrow_abs = 0.01");
        shell.mpirun(3, Subject.of("src/test/c/netcdf/copy.c").distributed(), "out.nc", "copy.nc")
                .expectSuccess();
        assertThat(largestError("stock.nc", "copy.nc", "h")).isBetween(0.0005, 0.01);
        assertThat(sizeOf("out.nc")).isLessThan(sizeOf("stock.nc") / 2);
    }
}
