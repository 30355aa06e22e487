package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** A job that goes wrong ends at once, with the right status and the reason. */
class EndingsTest {
    private static final String ENDINGS = "src/test/c/failing/endings.c";

    @TempDir
    Path directory;

    private Outcome end(String how) {
        return Shell.in(directory).mpirun(3, Subject.of(ENDINGS).distributed(), how);
    }

    private Outcome jacobi(int ranks, String setting, String value) {
        return Shell.in(directory)
                .with(setting, value)
                .mpirun(ranks, Subject.of("bench/workloads/jacobi.c").distributed(), 4000, 1);
    }

    private static String placeOf(String comment) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(ENDINGS));
        int index = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).endsWith("// " + comment))
                .findFirst()
                .orElseThrow();
        return "endings.c:" + (index + 1);
    }

    @Test
    void aNullPointerIsReportedWithItsRankAndSourceLines() throws IOException {
        Outcome outcome = end("null");
        outcome.expectStatus(128 + 11);
        assertThat(outcome.err())
                .containsSubsequence(
                        "rank 2 crashed: null pointer (writing address 0)",
                        placeOf("the null pointer") + " in store",
                        placeOf("the call") + " in end",
                        "in a parallel region of main");
    }

    @ParameterizedTest
    @CsvSource({
        "assert, 134, rank 2 crashed: Aborted",
        "divide, 136, rank 2 crashed: Floating point exception",
        "overflow, 139, rank 2 crashed: stack overflow",
        "chunks, 1, overflows its counter after the last chunk",
        "free, 1, which malloc() did not return"
    })
    void otherCrashesAreNamed(String how, int status, String message) {
        Outcome outcome = end(how);
        outcome.expectStatus(status);
        assertThat(outcome.err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void exitOnAnotherRankRunsTheHandlersAndSetsTheStatus(int status) {
        Outcome outcome = end(Integer.toString(status));
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEqualTo("handler ran\n");
    }

    @Test
    void anImmediateExitSkipsTheHandlers() {
        Outcome outcome = end("_exit");
        assertThat(outcome.status()).isEqualTo(9);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aQuickExitRunsItsOwnHandlersAndIsASuccess() {
        assertThat(end("quick_exit")).isEqualTo(new Outcome(0, "quick handler ran\n", ""));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void dataBeyondTheBudgetIsAnError(int ranks) {
        Outcome outcome = jacobi(ranks, "OUTGROW_MEMORY", "130M");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("out of memory", "budget of 130.0 MiB", "raise OUTGROW_MEMORY");
    }

    @Test
    void moreRanksMakeTheSameDataFit() {
        assertThat(jacobi(4, "OUTGROW_MEMORY", "130M").expectSuccess()).startsWith("residual");
    }

    @ParameterizedTest
    @CsvSource({
        "OUTGROW_MEMROY, 1G, Did you mean OUTGROW_MEMORY?",
        "OUTGROW_TEAM, many, OUTGROW_TEAM=many is not valid",
        "OUTGROW_METRICS, no/such/directory.json, cannot write OUTGROW_METRICS"
    })
    void aBadSettingStopsTheRunAtItsStart(String setting, String value, String message) {
        Outcome outcome = jacobi(2, setting, value);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).containsOnlyOnce(message);
    }

    @Test
    void ranksWithDifferentProgramsAreRefused() {
        Outcome outcome = Shell.in(directory)
                .mpirun(
                        1,
                        Subject.of(ENDINGS).distributed(),
                        0,
                        ":",
                        "-n",
                        1,
                        Subject.of(ENDINGS, "-O0").distributed(),
                        0);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("did not load the same program");
    }
}
