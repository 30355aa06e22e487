package outgrow.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Browser;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** `outgrow machine`. No figure is held against a clock. */
@Tag("alone")
class MachineCommandTest {
    private static final Path SAMPLE = Shell.ROOT.resolve("src/test/resources/formats/machine-1.json");

    @TempDir
    Path directory;

    /** The second host is this one again. ib_read_bw is a stand-in, and icx a compiler that fails. */
    @Test
    void aQuickRunFillsTheFileAndThePage() throws IOException {
        Shell shell = Shell.in(directory);
        Path hostile = Files.createDirectory(directory.resolve("<b>&<!--<script>"));
        shell.write("bin/ib_read_bw", """
                #!/bin/sh
                echo ' #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]'
                echo ' 4096       200              81.00              80.00  \t\t   2.441406'
                """).toFile().setExecutable(true);
        shell.write("bin/icx", "#!/bin/sh\necho 'Broken 1.0: error: no licence'\n[ \"$1\" = --version ]")
                .toFile()
                .setExecutable(true);
        String summary = shell.with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"))
                .outgrow(
                        "machine",
                        "--quick",
                        "-o",
                        "node.json",
                        "--hosts",
                        "localhost,localhost",
                        "--directory",
                        hostile)
                .expectSuccess();
        assertThat(summary)
                .contains("in theory", "STREAM triad", "reading, DRAM", "TCP latency", "no licence is left out");
        assertThat(hostile).isEmptyDirectory();

        Machine machine = Machine.read(directory.resolve("node.json"));
        assertThat(machine.peaks()).extracting(Machine.Peak::width).startsWith("scalar", "scalar", "128 bits");
        assertThat(machine.roofline().memoryRoofs())
                .extracting(Machine.Roof::name)
                .startsWith("L1")
                .endsWith("DRAM");
        assertThat(machine.network().orElseThrow().infinibandBandwidth())
                .containsExactly(new Machine.Point(4096, new Figure(10, 0)));
        assertThat(machine.compilers().getFirst().kernels()).hasSize(7).allSatisfy(kernel -> {
            assertThat(kernel.intrinsics().registerBits() + " bits")
                    .isEqualTo(machine.peaks().getLast().width());
            assertThat(kernel.intrinsics().vectorShare()).isBetween(0.3, 1.0);
        });

        String body = Browser.bodyOf(shell, directory.resolve("node.html"));
        assertThat(body.split("<svg", -1)).hasSize(1 + 7);
        assertThat(body)
                .contains(
                        "flops for each byte",
                        ">DRAM: ",
                        ">ib_read_bw<",
                        "stencil, reusing",
                        "&lt;b&gt;&amp;&lt;!--&lt;script&gt;")
                .doesNotContain("<b>", "NaN", "undefined");
    }

    private Outcome compareWith(String text) {
        Shell shell = Shell.in(directory);
        return shell.outgrow("machine", "compare", SAMPLE, shell.write("other.json", text));
    }

    @Test
    void aFileOfVersion1IsCompared() throws IOException {
        String slower = Files.readString(SAMPLE)
                .replaceFirst(
                        "(\"barrier\": \\{\\s*\"best\": )[\\d.]+",
                        "$1"
                                + 4
                                        * Machine.read(SAMPLE)
                                                .network()
                                                .orElseThrow()
                                                .barrier()
                                                .best());
        assertThat(compareWith("\uFEFF" + slower.replace("\n", "\r\n")).expectSuccess())
                .containsPattern("MPI barrier, 2 cores .* A is 4 times as fast")
                .containsPattern("STREAM triad .* alike");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "version": 1                 | "version": 0     | the field 'version' is 0, and this Outgrow reads version 1
            "version": 1,                | ``               | the field 'version' is missing
            "cores": 2                   | "cores": "two"   | the field 'node.cores' must be a whole number
            "cores": 2                   | "cores": 2 2     | the field 'node.cores' is not valid JSON in line
            "threads": 1,                | "threads": -1,   | the field 'memory.stream[0].threads' must be a whole number, zero or more
            "spread": [\\d.E-]+          | "spread": 7      | the field 'node.gigahertz' has a spread above 1
            "storage":                   | "storige":       | the field 'storige' is not known
            (?s)(read_one_core.*?best).* | $1": 1           | the field 'memory.read_one_core[0].figure.best' is cut short
            (?s).*                       | ``               | other.json is cut short
            """)
    void aBadFileGetsAMessageThatNamesTheField(String pattern, String replacement, String message) throws IOException {
        Outcome outcome = compareWith(Files.readString(SAMPLE).replaceFirst(pattern, replacement));
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "-o, absent/m.json, cannot write",
        "-o, page.html, names the JSON file",
        "--hosts, one, two names",
        "--hosts, node[1-4], not a host's name",
        "--hosts, '', no Slurm allocation",
        "--directory, absent, not a directory"
    })
    void mistakesAreRefusedAtOnce(String option, String value, String message) {
        Outcome outcome = Shell.in(directory).with("SLURM_JOB_NODELIST", "").outgrow("machine", option, value);
        assertThat(outcome.err()).contains(message).doesNotContain("[1/");
        assertThat(outcome.status()).isEqualTo(2);
    }
}
