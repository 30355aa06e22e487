package outgrow.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.report.Json;
import outgrow.testing.Browser;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("alone")
class ProfileCommandTest {
    private static final Path PLANTED = Shell.ROOT.resolve("src/test/c/profile/planted.c");
    private static final Path JACOBI = Shell.ROOT.resolve("bench/workloads/jacobi.c");

    private static final int MOST_RUNS = 5;

    private Shell shell;

    @BeforeAll
    void build(@TempDir Path directory) {
        shell = Shell.in(directory).with("OUTGROW_FOOTPRINTS", "on");
        shell.outgrow("cc", "-O2", "--profile", PLANTED, "-o", "planted", "-lm").expectSuccess();
        shell.outgrow("cc", "-O2", JACOBI, "-o", "jacobi", "-lm").expectSuccess();
    }

    private Report reportIn(String name) {
        return Json.read(shell.directory().resolve(name).resolve("report.json"), Report.class, Report.VERSION, "");
    }

    private Report profile(Shell with, Object... words) {
        with.outgrow("profile", "-o", "out", List.of(words)).expectSuccess();
        return reportIn("out");
    }

    /** A machine's noise can add findings to a run, but it cannot supply the expected one. So one good run in a few will do. */
    private Report undisturbed(Predicate<Report> expected, Object... words) {
        Report report = profile(shell, words);
        for (int run = 1; run < MOST_RUNS && !expected.test(report); run++) {
            report = profile(shell, words);
        }
        return report;
    }

    private static int lineOf(Path source, String ending) throws IOException {
        List<String> lines = Files.readAllLines(source);
        return 1
                + IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).endsWith(ending))
                        .findFirst()
                        .orElseThrow();
    }

    private static Report.Variable variable(Report report, String name) {
        assertThat(report.data().variables()).map(Report.Variable::name).contains(name);
        return report.data().variables().stream()
                .filter(variable -> variable.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void jacobisMatrixIsOneRowEachWayInEachSweep() throws IOException {
        Report report = profile(shell.with("OUTGROW_METRICS", "metrics.json"), "-n", 3, "./jacobi", "--", 2050, 200);
        long halo = 200L * 2048 * Double.BYTES;
        Report.Variable cells = variable(report, "g->cells");
        assertThat(cells.halos())
                .containsExactly(
                        new Report.Halo(0, 1, halo),
                        new Report.Halo(1, 0, halo),
                        new Report.Halo(1, 2, halo),
                        new Report.Halo(2, 1, halo));
        assertThat(cells.pairs())
                .filteredOn(pair -> Math.abs(pair.from() - pair.to()) == 1)
                .hasSize(4)
                .allSatisfy(pair -> assertThat(pair.cost().bytes()).isBetween(halo, 2 * halo));
        assertThat(cells.sizeBytes()).isEqualTo(2L * 2050 * 2050 * Double.BYTES);
        assertThat(report.data().unattributedShare()).isLessThan(0.01);
        JsonArray ranks = JsonParser.parseString(
                        Files.readString(shell.directory().resolve("metrics.json")))
                .getAsJsonObject()
                .getAsJsonArray("ranks");
        Function<String, Long> sum = name -> ranks.asList().stream()
                .mapToLong(rank -> rank.getAsJsonObject().get(name).getAsLong())
                .sum();
        Report.Cost total = report.data().total();
        assertThat(List.of(total.bytes(), total.messages(), total.faults()))
                .containsExactly(sum.apply("bytes_sent"), sum.apply("messages_sent"), sum.apply("faults"));
    }

    @ParameterizedTest
    @CsvSource({
        "imbalance, imbalance, cloud",
        "false sharing, false sharing, salt",
        "counters, false sharing, visits",
        "serial code, serial code, heat",
        "critical section, critical section, history",
        "column-wise pass, column-wise pass, heat"
    })
    void theFirstFindingNamesThePlantedFault(String fault, String kind, String variable) throws IOException {
        List<Object> expected = List.of(kind, lineOf(PLANTED, "// " + fault), Optional.of(variable), true);
        Function<Report, List<Object>> firstOf = report -> {
            Report.Finding first = report.findings().getFirst();
            return List.of(first.kind(), first.location().line(), first.variable(), first.alarm());
        };
        Report report = undisturbed(run -> firstOf.apply(run).equals(expected), "-n", 2, "./planted", "--", fault);
        assertThat(firstOf.apply(report)).isEqualTo(expected);
    }

    @Test
    void aHealthyProgramGetsNoAlarmAndItsPlaceOnTheRoofline() throws IOException {
        shell.write("cxl.json", Files.readString(Shell.ROOT.resolve("src/test/resources/formats/device-1.json")));
        Report report = undisturbed(
                run -> run.findings().stream().noneMatch(Report.Finding::alarm),
                "-n",
                "1,2",
                "--machine",
                Shell.ROOT.resolve("src/test/resources/formats/machine-1.json"),
                "--place",
                "heat=cxl.json",
                "./planted");
        assertThat(report.findings()).noneMatch(Report.Finding::alarm);
        assertThat(report.study().runs()).map(Report.Run::ranks).containsExactly(1, 2);
        assertThat(report.study().runs().getLast().predictedSeconds().orElseThrow())
                .isGreaterThan(report.study().runs().getLast().idealSeconds());
        int relax = lineOf(PLANTED, "// healthy");
        assertThat(report.hardware().points())
                .filteredOn(point -> point.location().line() == relax)
                .singleElement()
                .satisfies(point -> assertThat(point.flopsForAByte()).isEqualTo(4.0 / 16));
        assertThat(report.hardware().whatIf().getFirst()).satisfies(chosen -> {
            assertThat(chosen.placement()).isEqualTo("heat in CXL");
            assertThat(chosen.timeRatio()).isGreaterThan(2);
        });
        assertThat(report.data().allocations())
                .filteredOn(allocation -> allocation.variable().equals("salt"))
                .singleElement()
                .satisfies(salt -> assertThat(List.of(salt.bytes(), salt.count(), salt.neverFreed()))
                        .containsExactly(1536L * 1536 * 8, 1L, 0L));
    }

    @Test
    void namesFortransVariablesInAWeakStudyOfThreadedRanks() throws IOException {
        Path source = Shell.ROOT.resolve("src/test/fortran/profile/tracer.f90");
        Report report = profile(shell, "-n", "1,2", "-t", 2, "--sizes", "300,600", source, "--", "{}");
        assertThat(report.study().weak()).isTrue();
        assertThat(report.study().runs()).map(Report.Run::threads).containsExactly(2, 4);
        for (String name : List.of("old", "new")) {
            assertThat(variable(report, name).sizeBytes()).isEqualTo(1000L * 602 * 8);
        }
        assertThat(variable(report, "old").halos())
                .map(Report.Halo::bytes)
                .containsExactly(20L * 1000 * 8, 20L * 1000 * 8);
        assertThat(variable(report, "new").halos()).isEmpty();
        assertThat(variable(report, "mixing").sizeBytes()).isEqualTo(1000L * 8);
    }

    @Test
    void profilesAPlainMpiProgramAndExportsIt() throws IOException {
        Report report = profile(
                shell,
                "-n",
                3,
                "--export",
                "perfetto",
                "--no-distribute",
                Shell.ROOT.resolve("bench/workloads/jacobi_mpi.c"),
                "--",
                600,
                50);
        assertThat(report.data().pairs())
                .map(pair -> List.of(pair.from(), pair.to(), (int) pair.cost().bytes(), (int)
                        pair.cost().messages()))
                .containsExactly(
                        List.of(0, 1, 240_000, 50),
                        List.of(1, 0, 240_000, 50),
                        List.of(1, 2, 240_000, 50),
                        List.of(2, 1, 240_000, 50));
        assertThat(report.loops())
                .filteredOn(loop -> loop.kind().equals("MPI_Allreduce"))
                .map(Report.Loop::runs)
                .contains(50L);
        JsonArray events = JsonParser.parseString(
                        Files.readString(shell.directory().resolve("out/perfetto.json")))
                .getAsJsonObject()
                .getAsJsonArray("traceEvents");
        assertThat(events.asList())
                .filteredOn(event ->
                        event.getAsJsonObject().get("name").getAsString().startsWith("MPI_Waitall at jacobi_mpi.c:"))
                .hasSize(3 * 50);
        assumeTrue(shell.run("sh", "-c", "command -v otf2-print").status() == 0, "otf2-print is not installed");
        shell.outgrow("profile", "--from", "out", "--export", "otf2").expectSuccess();
        String printed = shell.run("otf2-print", "--warnings-as-errors", "out/otf2/traces.otf2")
                .expectSuccess();
        assertThat(printed.lines().filter(line -> line.startsWith("MPI_SEND") && line.contains("Length: 4800")))
                .hasSize(4 * 50);
    }

    @Test
    void followsEveryKindOfRequestAndCommunicator() {
        Report report = profile(shell, "-n", 3, "--no-distribute", Shell.ROOT.resolve("src/test/c/profile/requests.c"));
        assertThat(report.data().pairs())
                .map(pair -> List.of(pair.from(), pair.to(), (int) pair.cost().bytes()))
                .containsExactly(
                        List.of(0, 1, 5 * 4096), List.of(1, 2, 5 * 4096), List.of(2, 0, 5 * 4096), List.of(2, 1, 8));
        assertThat(variable(report, "outgoing").cost().bytes()).isEqualTo(15 * 4096);
        // Each rank works for a tenth of a second, after the one before it.
        assertThat(report.study().runs().getFirst().idealSeconds()).isGreaterThan(0.29);
    }

    @Test
    void usesTheCountersThatTheKernelGrants() {
        String clocks = "cycles=1:1,instructions=1:1,l1-accesses=1:1,l1-misses=1:2,l2-accesses=1:2,l2-misses=1:2";
        Report report = profile(shell.with("OUTGROW_COUNTERS", clocks), "-n", "1,2", "./jacobi", "--", 1000, 100);
        assumeTrue(!report.hardware().misses().isEmpty(), "the kernel grants no events at all");
        // With the thread's clock for both, there is one instruction in each cycle.
        assertThat(report.study()
                        .runs()
                        .getLast()
                        .efficiency()
                        .factors()
                        .orElseThrow()
                        .ipc())
                .isCloseTo(1, within(0.02));
        assertThat(report.hardware().misses())
                .map(Report.Misses::l2)
                .containsExactly(Optional.of(1.0), Optional.of(1.0));
    }

    @Test
    void aKilledRunKeepsItsStatusAndItsProfile() {
        shell.write("killed.c", """
#include <signal.h>
double field[1 << 20];
int main(void) {
    for (int step = 0; step < 9; step++) {
        #pragma omp parallel for
        for (int i = 0; i < 1 << 20; i++) field[i] += step;
    }
    raise(SIGKILL);
}
""");
        Outcome outcome = shell.outgrow("profile", "-n", 2, "-o", "killed", "killed.c");
        outcome.expectStatus(128 + 9);
        assertThat(outcome.err()).contains("The run did not finish");
        assertThat(reportIn("killed").loops())
                .filteredOn(loop -> loop.location().line() == 5)
                .map(Report.Loop::runs)
                .containsExactly(9L);
    }

    @Test
    void samplingLeavesExceptionsAlone() {
        shell.write("throws.cpp", """
#include <cstdio>
#include <string>
int main() {
    long caught = 0;
    #pragma omp parallel for reduction(+ : caught)
    for (int i = 0; i < 600000; i++) {
        try { std::string text(i % 7, 'x'); throw i; } catch (int) { caught++; }
    }
    std::printf("%ld", caught);
}
""");
        assertThat(shell.outgrow("profile", "-n", 1, "-t", 2, "throws.cpp").expectSuccess())
                .isEqualTo("600000");
    }

    @Test
    void countsHalosOfInlinedLoopsThatRunAtOtherRatesThanTheirWriters() {
        shell.write("rates.c", """
#include <stdlib.h>
enum { N = 1026 };
static double a[N][N], b[N][N];
static inline __attribute__((always_inline)) void smooth(void) {
    #pragma omp for
    for (int i = 1; i < N - 1; i++) for (int j = 0; j < N; j++) b[i][j] = a[i - 1][j] + a[i + 1][j];
}
static __attribute__((noinline)) void bump(void) {
    #pragma omp for
    for (int i = 1; i < N - 1; i++) for (int j = 0; j < N; j++) a[i][j] += b[i][j];
}
int main(void) {
    #pragma omp parallel
    for (int step = 0; step < 20; step++) { bump(); bump(); smooth(); bump(); smooth(); }
    for (int i = 0; i < 40000; i++) { char *volatile scratch = malloc(2000 + rand() % 100000); free(scratch); }
}
""");
        assertThat(variable(profile(shell, "-n", 2, "rates.c"), "a").halos())
                .map(Report.Halo::bytes)
                .containsExactly(40L * 1026 * 8, 40L * 1026 * 8);
    }

    @ParameterizedTest
    @CsvSource({"alone, serial code, 7", "asleep, serial waiting, 6", "quits, serial code, 10"})
    void timeOnOneThreadIsALossHoweverItIsSpent(String how, String kind, int line) {
        shell.write("lonely.c", """
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int alone = !strcmp(argv[1], "alone");
    if (!strcmp(argv[1], "asleep")) usleep(500000);
    #pragma omp parallel for if (!alone)
    for (int i = 0; i < 2; i++) { for (volatile long k = 0; k < (alone ? 200000000 : 1); k++) {} }
    if (!strcmp(argv[1], "quits")) {
        alarm(1);
        for (volatile long k = 0;; k++) {}
    }
}
""");
        shell.outgrow("profile", "-n", 2, "-o", how, "lonely.c", "--", how);
        Report report = reportIn(how);
        assertThat(report.study().runs().getFirst().serialShare()).isGreaterThan(0.8);
        assertThat(List.of(
                        report.findings().getFirst().kind(),
                        report.findings().getFirst().location().line()))
                .containsExactly(kind, line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export OUTGROW_TRACE_LIMIT=400K", "ulimit -f 6000"})
    void aFullTraceKeepsExactTotals(String limit) {
        shell.with("OUTGROW_TRACE", "batch")
                .mpirun(2, "bash", "-c", limit + "; exec ./planted counters")
                .expectSuccess();
        assertThat(shell.outgrow("profile", "--from", "batch").expectSuccess())
                .contains("The trace was full", "`visits`");
        assertThat(reportIn("batch").data().total().messages()).isGreaterThan(4L * 30 * 2000);
    }

    @Test
    void thePageShows64RanksAndKeepsSourceAsText() throws IOException {
        String attack = "// </script><script>throw 1</script><img src=x>\r\n";
        shell.write("<b>é & co.c", Files.readString(JACOBI).replace("\n", "\r\n") + attack);
        Report report = profile(shell, "-n", 64, "<b>é & co.c", "--", 1026, 6);
        assertThat(report.timeline().rows()).hasSize(64);
        assertThat(variable(report, "g->cells").halos()).hasSize(2 * 63);
        assertThat(Files.size(shell.directory().resolve("out/report.html"))).isLessThan(4 << 20);
        assertThat(Browser.bodyOf(shell, shell.directory().resolve("out/report.html")))
                .contains(
                        "64 ranks",
                        "load balance",
                        "<canvas",
                        "from rank",
                        "Roofline of one core",
                        "&lt;b&gt;é &amp; co.c",
                        "&lt;/script&gt;&lt;script&gt;throw 1")
                .doesNotContain("<img", "<b>", "undefined", "NaN");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "./jacobi | --ranks is missing",
                "-n 2,2 ./jacobi | twice",
                "-n 1,2 --sizes 5 ./jacobi -- {} | a size for each rank count",
                "-n 2 --place heat ./jacobi | as in --place u,v=pcram",
                "--from nowhere | holds no trace",
                "--from out -n 2 ./jacobi | runs no program",
                "-n 2 -o jacobi ./jacobi | cannot write in jacobi"
            })
    void refusesMisuseBeforeItRunsAnything(String words, String complaint) {
        Outcome outcome = shell.outgrow("profile", List.of(words.split(" ")));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(complaint).doesNotContain("usage: ");
    }
}
