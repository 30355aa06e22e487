package outgrow.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static outgrow.profile.TraceWriter.PAGE_BYTES;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.driver.Environment;
import outgrow.profile.Report.Cost;

/** Rank 0 has had nine faults that moved six pages. Its records show one page of `a`, and one of `b` that may stand for more. */
class SamplingTest {
    private static final long A = 1L << 30;
    private static final long B = A + PAGE_BYTES;

    @TempDir
    Path directory;

    private TraceWriter firstRank(int halvings) throws IOException {
        new TraceWriter(1, 2).totals(0, 0).computes(1).endsIn(directory);
        return new TraceWriter(0, 2)
                .totals(9, 6 * PAGE_BYTES)
                .namesPage(A, 'a')
                .namesPage(B, 'b')
                .fetchesPage(A, 1, 0, 1)
                .fetchesPage(B, 1, halvings, 1)
                .waitsForPage(4);
    }

    private Report.Data data() throws IOException {
        return new Reporter(Environment.current(), false, Optional.empty(), List.of())
                .report(List.of(directory), (_, _) -> {})
                .data();
    }

    private static Map<String, Cost> costsIn(Report.Data data) {
        return data.variables().stream().collect(Collectors.toMap(Report.Variable::name, Report.Variable::cost));
    }

    @Test
    void aSampleIsScaledToTheExactTotals() throws IOException {
        firstRank(1).endsIn(directory);
        Report.Data data = data();
        Cost b = new Cost(4 * PAGE_BYTES, 0, 6, 4);
        assertThat(data.sampled()).isTrue();
        assertThat(costsIn(data)).isEqualTo(Map.of("a", new Cost(2 * PAGE_BYTES, 0, 3, 2), "b", b));
        assertThat(data.variables().getFirst().pairs()).containsExactly(new Report.Pair(1, 0, b));
    }

    @Test
    void recordsThatStandForThemselvesAreNotScaled() throws IOException {
        firstRank(0).endsIn(directory);
        Report.Data data = data();
        Cost each = new Cost(PAGE_BYTES, 0, 1, 1);
        assertThat(data.sampled()).isFalse();
        assertThat(costsIn(data)).isEqualTo(Map.of("a", each, "b", each));
    }

    /** Its totals may cover more of the run than its records do. */
    @Test
    void anUnfinishedTraceIsOnlyWeighted() throws IOException {
        firstRank(1).isKilledIn(directory);
        assertThat(costsIn(data()))
                .isEqualTo(Map.of("a", new Cost(PAGE_BYTES, 0, 1, 2), "b", new Cost(2 * PAGE_BYTES, 0, 2, 4)));
    }
}
