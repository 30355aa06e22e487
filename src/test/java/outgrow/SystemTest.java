package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.German;
import outgrow.testing.Metrics;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** Signals, locales, and systems that allow less than this one. */
class SystemTest {
    private static final String SIGNALS = "src/test/c/system/signals.c";
    private static final Path CONFINED = Shell.BUILT.resolve("confined");

    @TempDir
    Path directory;

    @BeforeAll
    static void buildLauncher() {
        Shell.in(Shell.BUILT)
                .clang(Shell.ROOT.resolve("src/test/c/system/confined.c"), "-o", CONFINED)
                .expectSuccess();
    }

    private Outcome confined(int ranks, String restriction) {
        return Shell.in(directory)
                .with("UCX_LOG_LEVEL", "fatal") // it complains of many processors, on standard output
                .mpirun(
                        ranks,
                        "--bind-to",
                        "none",
                        CONFINED,
                        restriction,
                        Subject.of(SIGNALS).distributed(),
                        "data");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "mprotect"})
    void aProgramsSignalsLeavePageFaultsAlone(String pages) {
        Shell shell = Shell.in(directory).with("OUTGROW_PAGES", pages);
        Outcome outcome = shell.mpirun(2, Subject.of(SIGNALS).distributed());
        assertThat(outcome.out()).as(outcome.err()).startsWith("200000\n300000\n3 14 1\n40\ncaught 11\n");
        outcome.expectStatus(128 + 11);
    }

    @ParameterizedTest
    @CsvSource({"no-userfaultfd, 2", "container, 1", "2048-processors, 1"})
    void aRestrictionThatCanBeBorneChangesNothing(String restriction, int ranks) {
        String usual =
                Shell.in(directory).run(Subject.of(SIGNALS).stock(), "data").expectSuccess();
        assertThat(confined(ranks, restriction).expectSuccess()).isEqualTo(usual);
    }

    @ParameterizedTest
    @CsvSource({"ulimit-v, 1, `ulimit -v unlimited`", "ulimit-d, 1, `ulimit -d unlimited`", "container, 2, personality"
    })
    void anyOtherIsNamedAtTheStart(String restriction, int ranks, String remedy) {
        Outcome outcome = confined(ranks, restriction);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains(remedy);
    }

    @Test
    void aGermanLocaleHoldsForTheProgramOnAllRanksButNotForTheRuntime() throws IOException {
        Shell german = German.of(Shell.in(directory.resolve("two words")));
        Subject subject = Subject.of("src/test/cpp/system/locales.cpp");
        String expected = german.with("OMP_NUM_THREADS", 3).run(subject.stock()).expectSuccess();
        assertThat(expected).contains("0,5 1,5 25 1.234,5", "0.5 1.5 20 1234.5");
        assertThat(german.mpirun(3, subject.distributed()).expectSuccess()).isEqualTo(expected);
        assertThat(Metrics.of(german, 2, subject.distributed()).seconds()).isPositive();
        RuntimeUnitTest.check(german, "locale", "base/rules.c base/sizes.c");
    }
}
