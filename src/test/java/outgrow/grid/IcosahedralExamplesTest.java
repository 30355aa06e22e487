package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import outgrow.driver.Environment;
import outgrow.mesh.Meshes;
import outgrow.testing.Shell;

/** The plain programs of examples/grid/icosahedral approach their exact answers, and the grid programs agree with them. */
class IcosahedralExamplesTest {
    private static final Path EXAMPLES = Shell.ROOT.resolve("examples/grid/icosahedral");
    private static final List<String> FLAGS = List.of("-O2", "-ffp-contract=off", "-lnetcdf", "-lm");
    private static final List<Object> LAPLACIAN_ARGUMENTS = List.of("fine.nc", 20, 100);
    private static final List<Object> DYNAMICS_ARGUMENTS = List.of("fine.nc", 20);

    @TempDir
    static Path directory;

    /** {@code tuning} replaces the example's layout, unless it is empty. No ranks means a program without MPI. */
    record Variant(String target, String tuning, List<Integer> ranks) {}

    static Stream<Variant> variants() {
        return Stream.of(
                new Variant("distributed", "", List.of(1, 4)),
                new Variant("distributed", """
                        [layout]
                        order = ["k", "cell", "edge", "vertex"]
                        components = "outer"
                        padding = { cell = 48, vertex = 16 }
                        [loops]
                        block = { cell = 300, edge = 1000 }
                        fuse = "all"
                        """, List.of(2, 3)),
                new Variant("offload", "", List.of()));
    }

    private static Shell shell() {
        return Shell.in(directory).with("OMP_NUM_THREADS", 2);
    }

    @BeforeAll
    static void buildMeshesAndPlainPrograms() throws IOException {
        new Meshes(Environment.current(), Optional.empty(), directory.resolve("coarse.nc")).refine(3);
        new Meshes(Environment.current(), Optional.empty(), directory.resolve("fine.nc")).refine(4);
        for (String name : List.of("laplacian", "dynamics")) {
            shell().outgrow("cc", "--no-distribute", EXAMPLES.resolve(name + ".c"), "-o", name + ".plain", FLAGS)
                    .expectSuccess();
        }
    }

    private static String plain(String name, Object... arguments) {
        return shell().run("./" + name + ".plain", List.of(arguments)).expectSuccess();
    }

    private static double figure(String output, String before) {
        Matcher matcher = Pattern.compile(before + " (\\S+)").matcher(output);
        assertThat(matcher.find()).as("%s in %s", before, output).isTrue();
        return Double.parseDouble(matcher.group(1));
    }

    @Test
    void theLaplacianConvergesAtSecondOrder() {
        String coarse = plain("laplacian", "coarse.nc", 10, 25);
        String fine = plain("laplacian", LAPLACIAN_ARGUMENTS);
        assertThat(figure(fine, "largest error"))
                .isLessThan(figure(fine, "largest change") / 500)
                .isLessThan(figure(coarse, "largest error") / 3.3);
    }

    /** Halving the spacing divides an error of first order by 2, and one of second order by 4. */
    @ParameterizedTest
    @CsvSource({"gradient, 3.3", "divergence, 1.8", "diffusion, 3.3", "damping, 1.8", "solve, 3.3"})
    void anOperatorConverges(String name, double gain) {
        String coarse = plain("dynamics", "coarse.nc", 10);
        String fine = plain("dynamics", DYNAMICS_ARGUMENTS);
        String mean = name + ".*mean error";
        assertThat(figure(fine, name + " +largest error")).isLessThan(0.05);
        assertThat(figure(fine, mean)).isLessThan(figure(coarse, mean) / gain);
    }

    @Test
    void thePlainDynamicsGiveTheReference() {
        assertThat(EXAMPLES.resolve("dynamics.expected")).hasContent(plain("dynamics", DYNAMICS_ARGUMENTS));
    }

    @ParameterizedTest
    @MethodSource("variants")
    void theGridLaplacianAgrees(Variant variant) throws IOException {
        assertAgrees("laplacian", variant, LAPLACIAN_ARGUMENTS);
    }

    @ParameterizedTest
    @MethodSource("variants")
    void theGridDynamicsAgree(Variant variant) throws IOException {
        assertAgrees("dynamics", variant, DYNAMICS_ARGUMENTS);
    }

    private static void assertAgrees(String name, Variant variant, List<Object> arguments) throws IOException {
        String example = Files.readString(EXAMPLES.resolve("icosahedral.toml"));
        String tuned = variant.tuning().isEmpty()
                ? example
                : example.substring(0, example.indexOf("[layout]")) + variant.tuning();
        Path configuration = shell().write("variant.toml", "target = \"" + variant.target() + "\"\n" + tuned);
        shell().outgrow("cc", "--grid", configuration, EXAMPLES.resolve(name + ".grid.c"), "-o", name, FLAGS)
                .expectSuccess();
        String expected = plain(name, arguments);
        if (variant.ranks().isEmpty()) {
            assertThat(shell().run("./" + name, arguments).expectSuccess()).isEqualTo(expected);
        }
        for (int ranks : variant.ranks()) {
            assertThat(Shell.in(directory).mpirun(ranks, "./" + name, arguments).expectSuccess())
                    .as("%d ranks", ranks)
                    .isEqualTo(expected);
        }
    }
}
