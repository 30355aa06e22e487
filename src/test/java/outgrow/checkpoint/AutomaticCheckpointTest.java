package outgrow.checkpoint;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** OUTGROW_CHECKPOINT, for a program that marks nothing. */
class AutomaticCheckpointTest {
    private static final int SAVED_AND_STOPPED = 75;
    private static final int FAILED = 5;
    private static final long MIB = 1 << 20;

    @TempDir
    Path directory;

    private Shell shell() {
        return Shell.in(directory).with("OUTGROW_CHECKPOINT", "saved");
    }

    private static Subject saver() {
        return Subject.of("src/test/c/checkpoint/saver.c");
    }

    /** It saves twice. Unless it is told to succeed, it then fails, and so keeps its checkpoint. */
    private Outcome save(Shell shell, Object... launcher) {
        return shell.mpirun(2, List.of(launcher), saver().distributed(), 2, FAILED);
    }

    private Outcome resume() {
        return save(shell().with("SUCCEED", 1));
    }

    private String sumOf(Shell shell) {
        return shell.run(saver().stock(), 2, 0).expectSuccess().lines().toList().getLast() + "\n";
    }

    private Path saved(String name) {
        return directory.resolve("saved").resolve(name);
    }

    static void flipBit(Path file, double place) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) (bytes.length * place)] ^= 16;
        Files.write(file, bytes);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource({
        "c/checkpoint/model.c, forks, 0x1000", "c/checkpoint/model.c, region, 0",
        "cpp/checkpoint/model.cpp, forks, 0", "cpp/checkpoint/model.cpp, region, 0",
        "fortran/checkpoint/model.f90, forks, 32", "fortran/checkpoint/model.f90, region, 4096"
    })
    void aRunSavedOnFourRanksResumesOnOthers(String source, String style, String mode) throws IOException {
        Subject subject = Subject.of("src/test/" + source);
        Shell oracle =
                Shell.in(directory.resolve("stock")).with("OMP_NUM_THREADS", 4).withInput(CrashTrial.INPUT);
        oracle.run(subject.stock(), style, 40, mode).expectSuccess();
        Shell shell = shell().with("OUTGROW_NETCDF_SMALL", "16K").withInput(CrashTrial.INPUT);
        for (int[] leg : new int[][] {{4, 7}, {2, 17}, {3, 27}}) {
            Outcome outcome = shell.with("STOP_AT", leg[1]).mpirun(leg[0], subject.distributed(), style, 40, mode);
            assertThat(outcome.status()).as(outcome.err()).isEqualTo(SAVED_AND_STOPPED);
        }
        assertThat(shell.run(subject.distributed(), style, 40, mode).expectSuccess())
                .isEqualTo("done\n");
        assertThat(Subject.filesIn(shell)).isEqualTo(Subject.filesIn(oracle));
        try (var entries = Files.list(saved(""))) {
            assertThat(entries).containsExactly(saved("outgrow.lock"));
        }
    }

    private void await(Path file) throws InterruptedException {
        for (int tries = 0; tries < 3000 && !Files.exists(file); tries++) {
            Thread.sleep(20);
        }
        assertThat(file).exists();
    }

    @ParameterizedTest(name = "SIGTERM to {0}")
    @ValueSource(strings = {"the ranks", "mpirun"})
    void signalsPassThroughMpirun(String target) throws Exception {
        Shell patient = shell().with("WAIT", 1).with("OMPI_MCA_odls_base_sigkill_timeout", 2);
        Path program = saver().distributed();
        CompletableFuture<Outcome> job = CompletableFuture.supplyAsync(() -> patient.mpirun(2, program, 0, 0));
        await(directory.resolve("pid"));
        ProcessHandle parent = ProcessHandle.of(Long.parseLong(Files.readString(directory.resolve("pid"))))
                .flatMap(ProcessHandle::parent)
                .orElseThrow();
        // MPICH has a proxy in between.
        ProcessHandle mpirun =
                parent.parent().filter(not(ProcessHandle.current()::equals)).orElse(parent);
        shell().run("sh", "-c", "kill -USR1 " + mpirun.pid()).expectSuccess();
        await(saved("generation-1"));

        Outcome second = shell().mpirun(1, program, 0, 0);
        assertThat(second.err()).contains("another run is using");
        assertThat(second.status()).isEqualTo(2);

        if (target.equals("mpirun")) {
            mpirun.destroy();
        } else {
            parent.children().forEach(ProcessHandle::destroy);
            assertThat(job.get().status()).isEqualTo(SAVED_AND_STOPPED);
        }
        assertThat(job.get().status()).isNotZero();
        Outcome resumed = shell().mpirun(3, program, 0, 0);
        assertThat(resumed.err()).contains("resuming from generation 2");
        assertThat(resumed.expectSuccess())
                .isEqualTo(shell().run(saver().stock(), 0, 0).out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifest", "index-1", "data-1-2", "missing index-0", "missing data-0-1"})
    void damageFallsBackToThePreviousGeneration(String damage) throws IOException {
        assertThat(save(shell()).err()).contains("checkpoint in", "is kept");
        Path file = saved("generation-2").resolve(damage.replace("missing ", ""));
        if (damage.startsWith("missing")) {
            Files.delete(file);
        } else {
            flipBit(file, 0.5);
        }
        Outcome check = shell().outgrow("checkpoint", "check", "saved");
        assertThat(check.out())
                .contains(
                        "generation 1: whole",
                        "generation 2: damaged",
                        file.getFileName().toString());
        assertThat(check.status()).isEqualTo(1);
        Outcome outcome = resume();
        assertThat(outcome.err()).contains(file + " is damaged", "falling back to generation 1");
        assertThat(outcome.expectSuccess()).isEqualTo("after 1\nafter 2\n" + sumOf(shell()));
    }

    private void assertRefused(Outcome outcome, String reason) {
        assertThat(outcome.err()).contains(reason);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(List.of(saved("generation-1/manifest"), saved("generation-2/manifest")))
                .allMatch(Files::exists);
    }

    @Test
    void damageThatBothShareIsRefused() throws IOException {
        save(shell());
        flipBit(saved("generation-1/data-1-1"), 0.4);
        assertRefused(resume(), "no generation in");
    }

    @Test
    void anotherJobIsRefused() {
        save(shell());
        assertRefused(shell().mpirun(2, saver().distributed(), 2, 0), "other arguments");
        assertRefused(
                shell().mpirun(
                                2,
                                Subject.of("src/test/c/checkpoint/saver.c", "-O1")
                                        .distributed(),
                                2,
                                FAILED),
                "another build");
        assertRefused(save(shell(), "env", "LD_PRELOAD=libanl.so.1"), "or its libraries");
        assertThat(resume().expectSuccess()).isEqualTo("after 2\n" + sumOf(shell()));
    }

    @Test
    void aDamagedJournalIsRefused() throws IOException {
        Path model = Subject.of("src/test/cpp/checkpoint/model.cpp").distributed();
        shell().with("STOP_AT", 3).run(model, "forks", 9);
        shell().with("STOP_AT", 6).run(model, "forks", 9);
        Files.delete(saved("generation-2/index-0"));
        flipBit(saved("undo-1/rank-0"), 0.1);
        assertRefused(shell().run(model, "forks", 9), "rank-0 is damaged, so the program's files cannot be put back");
    }

    /** The limit on a file's size stands for the disk. The first generation is smaller, since half of it compresses. */
    @Test
    void aFullDiskKeepsTheLastGeneration() {
        Shell growing = shell().with("GROW", 1).with("OUTGROW_TEAM", 2);
        Outcome full = growing.run("prlimit", "--fsize=" + 12 * MIB, saver().distributed(), 2, FAILED);
        assertThat(full.err()).containsPattern("warning: rank 0 cannot write .*generation-2: File too large");
        assertThat(full.out()).endsWith(sumOf(growing));
        assertThat(saved("partial-2")).doesNotExist();
        assertThat(save(growing.with("SUCCEED", 1)).expectSuccess()).isEqualTo("after 1\nafter 2\n" + sumOf(growing));
    }

    @Test
    void aJournalThatFindsNoRoomIsNotTrusted() {
        shell().write("main.c", """
                #include <outgrow.h>
                #include <signal.h>
                #include <stdio.h>
                #include <stdlib.h>
                int main(void) {
                    signal(SIGXFSZ, SIG_IGN);
                    outgrow_checkpoint();
                    fclose(fopen("large", "r"));
                    fclose(fopen("large", "w"));
                    return getenv("SUCCEED") ? 0 : 5;
                }""");
        shell().outgrow("cc", "main.c").expectSuccess();
        shell().run("truncate", "--size=20M", "large").expectSuccess();
        assertThat(shell().run("prlimit", "--fsize=" + 12 * MIB, "./a.out").err())
                .contains("cannot keep in");
        Outcome refused = shell().with("SUCCEED", 1).run("./a.out");
        assertThat(refused.err()).containsPattern("Remove .*undo-1/incomplete");
        refused.expectStatus(1);
        shell().run("rm", "saved/undo-1/incomplete").expectSuccess();
        shell().with("SUCCEED", 1).run("./a.out").expectSuccess();
    }

    @Test
    void sigtermWithoutRoomForACheckpointHasAnotherStatus() {
        shell().write("main.c", """
                #include <outgrow.h>
                #include <signal.h>
                #include <stdlib.h>
                long noise[1 << 22];
                int main(void) {
                    signal(SIGXFSZ, SIG_IGN);
                    for (int i = 0; i < 1 << 22; i++) noise[i] = lrand48() << 32 | lrand48();
                    raise(SIGTERM);
                    for (;;) outgrow_checkpoint_if_due();
                }""");
        shell().outgrow("cc", "main.c").expectSuccess();
        Outcome outcome = shell().run("prlimit", "--fsize=" + 12 * MIB, "./a.out");
        assertThat(outcome.err()).contains("without a new checkpoint");
        outcome.expectStatus(143);
    }

    @ParameterizedTest
    @CsvSource({"OUTGROW_MEMORY, ''", "OUTGROW_MEMORY, 80M", "OUTGROW_LOCAL_STORAGE, ."})
    void onlyChangesAreWrittenAndRepeatsAreCompressed(String setting, String value) {
        save(shell().with("OUTGROW_MEMORY", "80M").with(setting, value));
        List<Long> written = Pattern.compile("(\\d+) newly written")
                .matcher(shell().outgrow("checkpoint", "list", "saved").expectSuccess())
                .results()
                .map(match -> Long.valueOf(match.group(1)))
                .toList();
        assertThat(written.get(0)).isBetween(8 * MIB, 12 * MIB);
        assertThat(written.get(1)).isBetween(MIB, 2 * MIB);
        assertThat(resume().expectSuccess()).isEqualTo("after 2\n" + sumOf(shell()));
    }

    @ParameterizedTest
    @CsvSource({
        "opendir, opendir at .*saver.c:\\d+, true",
        "define, open.nc.*saver.c:\\d+. is in define mode, false",
        "memory, open.nc.*saver.c:\\d+. is not a plain file, false"
    })
    void whatCannotBeSavedIsNamed(String obstacle, String message, boolean savesLater) {
        Outcome outcome = shell().mpirun(2, saver().distributed(), 2, FAILED, obstacle);
        assertThat(outcome.err()).containsOnlyOnce("no checkpoint can be saved").containsPattern(message);
        assertThat(outcome.out()).endsWith(sumOf(shell()));
        assertThat(Files.exists(saved("generation-1"))).isEqualTo(savesLater);
    }

    @ParameterizedTest
    @CsvSource({
        "OUTGROW_CHECKPOINT, /dev/null/saved, cannot make OUTGROW_CHECKPOINT",
        "OUTGROW_CHECKPOINT_EVERY, 5m, a number of seconds",
        "OUTGROW_CHECKPOINT_EVERY, 5, but OUTGROW_CHECKPOINT is not",
        "OUTGROW_LOCAL_STORAGE, absent, No such file"
    })
    void mistakesAreExplained(String setting, String value, String message) {
        Outcome outcome = save(Shell.in(directory).with(setting, value));
        assertThat(outcome.err()).containsOnlyOnce(message);
        assertThat(outcome.status()).isEqualTo(2);
    }
}
