package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.grid.config.Configuration;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

class GridCommandTest {
    private static final Path EXAMPLE = Shell.ROOT.resolve("examples/grid/shallow_water");
    private static final String DISTRIBUTED = Samples.BOX.replace("openmp", "distributed");

    @TempDir
    Path directory;

    private Shell shell() {
        return Shell.in(directory);
    }

    @Test
    void shallowWaterEqualsItsPlainVersion() throws IOException {
        String basin = Files.readString(EXAMPLE.resolve("basin.toml"));
        List<String> flags = List.of("-O2", "-ffp-contract=off", "-lnetcdf");
        shell().outgrow("cc", "--no-distribute", flags, EXAMPLE.resolve("shallow_water.c"), "-o", "plain")
                .expectSuccess();
        String expected = shell().run("./plain", 90, 70, 20, "out.nc").expectSuccess();
        String file = shell().run("ncdump", "-p", "9", "out.nc").expectSuccess();
        Map<String, List<Integer>> ranks = Map.of(
                basin,
                List.of(1, 3),
                basin.replace("\"all\"", "\"none\"")
                        + "[layout]\norder = [\"x\", \"y\"]\ntogether = [[\"u\", \"flux_x\"]]",
                List.of(2),
                basin + "block = { y = 8, x = 32 }\n[layout]\npadding = { x = 16 }",
                List.of(4),
                "target = \"offload\"\n" + basin,
                List.of(1));
        for (Map.Entry<String, List<Integer>> each : ranks.entrySet()) {
            shell().outgrow(
                            "cc",
                            "--grid",
                            shell().write("grid.toml", each.getKey()),
                            flags,
                            EXAMPLE.resolve("shallow_water.grid.c"))
                    .expectSuccess();
            for (int count : each.getValue()) {
                Files.delete(directory.resolve("out.nc"));
                assertThat(shell().mpirun(count, "./a.out", 90, 70, 20, "out.nc")
                                .expectSuccess())
                        .isEqualTo(expected);
                assertThat(shell().run("ncdump", "-p", "9", "out.nc").expectSuccess())
                        .isEqualTo(file);
            }
        }
        assertThat(shell().run("ncdump", "-hs", "out.nc").expectSuccess()).contains("h:_DeflateLevel = 4");
    }

    @Test
    void fortranWithTimers() {
        Outcome outcome = shell().outgrow(
                        "run",
                        "-n",
                        2,
                        "--grid",
                        EXAMPLE.resolve("basin.toml"),
                        "--grid-timers",
                        EXAMPLE.resolve("shallow_water.grid.f90"),
                        "--",
                        50,
                        40,
                        20);
        // Fortran may reorder the arithmetic, so only the leading digits are those of C.
        assertThat(outcome.expectSuccess()).startsWith("checksum 80528");
        assertThat(outcome.err())
                .containsPattern("outgrow: loop transport.1 \\+ .* accelerate.2: 20 calls, [\\d.]+ s, [\\d.]+ GB/s");
    }

    @Test
    void messagesNameTheUsersLines() {
        shell().write("grid.toml", DISTRIBUTED);
        shell().write("ä b/model.c", """
                float CELL 2D a, b;
                void model(void) {
                    foreach c in grid / k {
                        a[c] = b[c
                                 .east()];
                        a[c] += first;
                    }
                    second();
                }
                """);
        assertThat(shell().outgrow("cc", "--grid=grid.toml", "-c", "ä b/model.c")
                        .err())
                .contains("b/model.c:6:", "b/model.c:8:5: error");
        shell().write("model.f90", """
                subroutine model(a)
                  implicit none
                  real, CELL, 2D :: a
                  foreach c in grid / k
                    a(c) = first
                  end foreach
                  a(1, 1) = second
                end
                """);
        assertThat(shell().outgrow("fc", "--grid", "grid.toml", "-c", "model.f90")
                        .err())
                .containsPattern("model.f90:5:.*'first'")
                .containsPattern("model.f90:7:.*'second'");
    }

    @ParameterizedTest
    @CsvSource({"shallow_water.grid.c, 41", "shallow_water.grid.f90, 57"})
    void soDoesExplain(String name, int line) {
        assertThat(shell().outgrow(
                                "explain",
                                "--format",
                                "remarks",
                                "--grid",
                                EXAMPLE.resolve("basin.toml"),
                                EXAMPLE.resolve(name))
                        .expectSuccess())
                .containsPattern(name + ":" + line + ":.*`h`: ");
    }

    @Test
    void makeSeesHeadersAndTheConfiguration() throws IOException {
        shell().write("grid.toml", DISTRIBUTED);
        shell().write("include/fields.h", "extern float CELL 2D a;\n");
        shell().write("src/model.c", "#include \"fields.h\"\nfloat corner(void) { return a[0][0] + NX; }\n");
        shell().outgrow("cc", "--grid", "grid.toml", "-Iinclude", "-MMD", "-c", "src/model.c")
                .expectSuccess();
        assertThat(Files.readString(directory.resolve("model.d")))
                .contains("grid.toml", "src/model.c", "include/fields.h")
                .doesNotContain("outgrow-");
    }

    @Test
    void aFortranModuleIsFoundOrMissed() {
        shell().write("grid.toml", DISTRIBUTED);
        shell().write("state/fields.f90", "module fields\nreal, CELL, 3D :: t\nend module\n");
        shell().write("corner.f90", "real function corner()\nuse fields\ncorner = t(1, 2, 3)\nend\n");
        shell().outgrow("fc", "--grid", "grid.toml", "-c", "state/fields.f90").expectSuccess();
        assertThat(shell().outgrow("fc", "--grid", "grid.toml", "-c", "corner.f90")
                        .err())
                .contains("corner.f90:2:5: error: the module fields has fields");
        assertThat(shell().outgrow("grid", "translate", "--grid", "grid.toml", "-I", "state", "corner.f90")
                        .expectSuccess())
                .contains("corner = t(3, 1, 2)");
    }

    @Test
    void aTreeIsTranslatedWholeAndNeverOverwritten() throws IOException {
        shell().write("grid.toml", Samples.BOX);
        shell().write("src/state/fields.h", "extern float CELL 2D a;\n");
        Path model = shell().write(
                        "src/model.c",
                        "#include \"state/fields.h\"\nvoid clear(void) { foreach c in grid / k a[c] = 0; }\n");
        shell().write("src/Makefile", "model.o:\n");
        FileTime written = Files.getLastModifiedTime(model);
        shell().outgrow("grid", "translate", "--grid", "grid.toml", "src", "-o", "out")
                .expectSuccess();
        assertThat(directory.resolve("out/Makefile")).hasContent("model.o:");
        shell().clang("-fopenmp", "-c", "out/model.c").expectSuccess();
        assertThat(shell().outgrow("grid", "translate", "--grid", "grid.toml", "src", "-o", "src")
                        .status())
                .isEqualTo(2);
        assertThat(Files.getLastModifiedTime(model)).isEqualTo(written);
    }

    /** Which candidate wins is up to the clock. This program shows its layout, so another order cannot. */
    @Test
    void tuningDropsWhatChangesTheResults() throws IOException {
        shell().write("in.toml", """
                version = 1 # mine
                target = "serial"
                [loops]
                simd = false
                [dimensions]
                y = { size = 40 }
                x = { size = 30 }
                [locations]
                CELL = { dimensions = ["y", "x"] }
                """);
        shell().write("model.c", """
                #include <stdio.h>
                int CELL a;
                static int next(void) { static int count; return count++; }
                int main(void) { ALLOC a; foreach c in grid a[c] = next(); printf("%d\\n", a[0][1]); }
                """);
        assertThat(shell().outgrow("grid", "tune", "--grid", "in.toml", "-o", "out.toml", "model.c")
                        .expectSuccess())
                .containsPattern("order x, y +dropped: the results differ: standard output.* has '40' in place of '1'")
                .containsPattern("blocks of 256 in x +[\\d.]+ times");
        assertThat(Files.readString(directory.resolve("out.toml"))).startsWith("version = 1 # mine");
        assertThat(Configuration.read(directory.resolve("out.toml")).layout().order())
                .containsExactly("y", "x");
    }
}
