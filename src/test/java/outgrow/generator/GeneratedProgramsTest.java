package outgrow.generator;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sample of what {@code scripts/fuzz} runs. */
class GeneratedProgramsTest {
    @ParameterizedTest(name = "seeds from {0}, {1}, {2} ranks, a team of {3}")
    @CsvSource({"0, -O2, 2, 2", "10, -O0, 3, 3", "20, -O2, 2, 4"})
    void agreeWithStockOpenMp(long firstSeed, String optimisation, int ranks, int team, @TempDir Path directory) {
        Trial trial = new Trial(optimisation, ranks, team, "dynamic,5", false, ranks > 2 ? "always" : "never");
        assertThat(trial.disagreement(directory, seeds(firstSeed, 10))).isEmpty();
    }

    @Test
    void aProgramDependsOnItsSeedAlone() {
        String alone = Generator.source(List.of(7L));
        String program = alone.substring(alone.indexOf("uint64_t program_7"), alone.indexOf("int main"));
        assertThat(Generator.source(seeds(0, 10))).contains(program);
    }

    @Test
    void programsAreVaried() {
        assertThat(Generator.source(seeds(0, 200)))
                .contains("collapse(2)", "nowait", "schedule(guided", "num_threads(", "copyin(", "reduction(max")
                .contains("omp critical", "omp atomic", "omp_set_lock", "omp single", "omp master", "omp sections")
                .contains("uint8_t **", "struct cell", "= carve(", "*row = malloc", "static void part");
    }

    private static List<Long> seeds(long first, int count) {
        return LongStream.range(first, first + count).boxed().toList();
    }
}
