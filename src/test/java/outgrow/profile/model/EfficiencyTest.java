package outgrow.profile.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.profile.model.Efficiency.Factor;

class EfficiencyTest {
    private static final double POINTS = 0.02;

    /** In the single-node tables the ranks stay the same, and only their placement changes. */
    private static List<double[]> columnsOf(String table) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/profile/efficiencies.csv")).stream()
                .filter(line -> line.startsWith(table))
                .map(line -> Stream.of(line.split(","))
                        .skip(1)
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }

    /** The times and counts that the six leaves imply. The other rows play no part. */
    private static Efficiency.Run runOf(double[] column, double[] first) {
        double instructions = 1e12 / (column[9] / 100);
        double cycles = instructions / (first[12] * column[8] / 100);
        double useful = cycles / (1e9 * first[13] * column[10] / 100);
        double most = useful / column[0] / (column[3] / 100);
        double ideal = most / (column[5] / 100);
        return new Efficiency.Run(
                (int) column[0],
                ideal / (column[6] / 100),
                ideal,
                useful,
                most,
                Optional.of(new Efficiency.Counts(instructions, cycles)));
    }

    @ParameterizedTest
    @CsvSource({
        "B.1, 6, IPC",
        "B.2, 5, LOAD_BALANCE SERIALISATION TRANSFER",
        "B.3, 4, FREQUENCY",
        "B.4, 3, SERIALISATION"
    })
    void reproducesThePublishedTablesAndTheirDiagnoses(String table, int count, String worst) throws IOException {
        List<double[]> columns = columnsOf(table);
        assertThat(columns).hasSize(count);
        List<Efficiency> study = new ArrayList<>();
        for (double[] column : columns) {
            Efficiency found = Efficiency.of(
                    runOf(column, columns.getFirst()), runOf(columns.getFirst(), columns.getFirst()), false);
            Efficiency.Factors factors = found.factors().orElseThrow();
            assertThat(DoubleStream.of(
                                    found.global(),
                                    found.parallel(),
                                    found.loadBalance(),
                                    found.communication(),
                                    found.serialisation(),
                                    found.transfer(),
                                    found.computationScalability(),
                                    factors.ipcScalability(),
                                    factors.instructionScalability(),
                                    factors.frequencyScalability())
                            .map(share -> 100 * share)
                            .toArray())
                    .containsExactly(Arrays.copyOfRange(column, 1, 11), within(POINTS));
            assertThat(new double[] {found.speedup(), factors.ipc(), factors.gigahertz()})
                    .containsExactly(Arrays.copyOfRange(column, 11, 14), within(0.011));
            study.add(found);
        }
        assertThat(Efficiency.diagnose(study))
                .startsWith(Stream.of(worst.split(" ")).map(Factor::valueOf).toArray(Factor[]::new));
    }

    @Test
    void aWeakStudyExpectsTheSameTimeForMoreWork() {
        Efficiency.Run one = new Efficiency.Run(1, 10, 10, 10, 10, Optional.empty());
        Efficiency four = Efficiency.of(new Efficiency.Run(4, 12.5, 12.5, 50, 12.5, Optional.empty()), one, true);
        assertThat(new double[] {four.parallel(), four.computationScalability(), four.global(), four.speedup()})
                .containsExactly(new double[] {1, 0.8, 0.8, 3.2}, within(1e-9));
    }
}
