package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import outgrow.grid.source.Host;
import outgrow.testing.Shell;

/** Whatever the layout, the blocks and the fusions, a translation computes what an interpreter does. */
class RandomModelsTest {
    /** {@code -Dmodels=1000} tries more. */
    private static final int MODELS = Integer.getInteger("models", 40);

    private static final List<String> TARGETS =
            List.of("openmp", "openmp", "openmp", "serial", "openmp", "offload", "openmp");

    /** Some are smaller than the shifts. */
    private static final List<List<Integer>> SIZES =
            List.of(List.of(1, 2, 1), List.of(3, 3, 3), List.of(7, 5, 9), List.of(17, 19, 18));

    @TempDir
    Path directory;

    static IntStream seeds() {
        return IntStream.range(0, MODELS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithTheInterpreter(int seed) {
        RandomModel model = new RandomModel(seed);
        Host host = seed % 5 == 0 ? Host.FORTRAN : Host.C;
        String configuration = model.configuration(TARGETS.get(seed % TARGETS.size()));
        Translated translated =
                Translated.of(directory, configuration, host == Host.C ? "model.c" : "model.f90", model.source(host));
        Path program = translated.build();
        for (List<Integer> sizes : SIZES) {
            assertThat(translated
                            .shell()
                            .with("OMP_NUM_THREADS", 2 + seed % 3)
                            .run(program, sizes)
                            .expectSuccess())
                    .as("seed %d, sizes %s%n%s%n%s", seed, sizes, configuration, model.source(host))
                    .isEqualTo(model.checksum(sizes) + "\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"1, cc, model.c", "7, fc, model.f90"})
    void alsoAcrossRanks(int seed, String compiler, String name) {
        RandomModel model = new RandomModel(seed);
        Shell shell = Shell.in(directory);
        shell.outgrow(
                        compiler,
                        "-O2",
                        "--grid",
                        shell.write("grid.toml", model.configuration("distributed")),
                        shell.write(name, model.source(Host.of(Path.of(name)).orElseThrow())))
                .expectSuccess();
        List<Integer> sizes = List.of(20, 40, 50);
        assertThat(shell.mpirun(3, "./a.out", sizes).expectSuccess()).isEqualTo(model.checksum(sizes) + "\n");
    }
}
