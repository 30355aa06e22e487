package outgrow.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Metrics;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** outgrow.h, its Fortran module, and `outgrow checkpoint`. */
class MarkedDataTest {
    private static final String MARKED = "src/test/c/checkpoint/marked.c";
    private static final String FORTRAN = "src/test/fortran/checkpoint/marked.f90";
    private static final Path SAMPLE = Shell.ROOT.resolve("src/test/resources/formats/checkpoint-1");

    @TempDir
    Path directory;

    private Shell shell() {
        return Shell.in(directory).with("OUTGROW_CHECKPOINT", "saved");
    }

    private void assertResultOf(int steps) {
        Shell oracle = Shell.in(directory.resolve("stock"));
        oracle.run(Subject.of(MARKED).stock(), "forks", steps).expectSuccess();
        assertThat(directory.resolve("result.txt"))
                .hasSameTextualContentAs(oracle.directory().resolve("result.txt"));
    }

    @Test
    void aFinishedRunIsExtendedByAnotherBuild() {
        shell().mpirun(4, Subject.of(MARKED).distributed(), "forks", 5).expectSuccess();
        shell().outgrow("cc", "-O1", "-DREBUILT", Shell.ROOT.resolve(MARKED)).expectSuccess();
        shell().mpirun(3, "./a.out", "region", 50).expectSuccess();
        assertResultOf(50);
        assertThat(directory.resolve("appended.txt")).hasSameTextualContentAs(directory.resolve("stock/appended.txt"));
    }

    /** Leaves generation 1 at step 3, and generation 2 at step 6. */
    private Path finishTwice() {
        Path program = Subject.of(MARKED).distributed();
        shell().mpirun(2, program, "region", 3).expectSuccess();
        shell().mpirun(2, program, "region", 6).expectSuccess();
        return program;
    }

    @ParameterizedTest
    @ValueSource(strings = {"generation-2/index-0", "generation-2"})
    void fallingBackAfterAFinishedRunPutsItsFilesBack(String lost) throws IOException {
        Path program = finishTwice();
        CrashTrial.remove(directory.resolve("saved").resolve(lost));
        assertThat(shell().mpirun(2, program, "region", 6).expectSuccess()).startsWith("from 3\n");
        assertResultOf(6);
        assertThat(directory.resolve("appended.txt")).hasSameTextualContentAs(directory.resolve("stock/appended.txt"));
    }

    @Test
    void filesMayBeEditedAfterAFinishedRun() {
        Path program = finishTwice();
        Path edited = shell().write("appended.txt", "edited\n");
        shell().run(program, "region", 7).expectSuccess();
        assertThat(edited).hasContent("edited\nstep 7");
    }

    @Test
    void theCheckTellsOfAGenerationThatCannotBeFallenBackTo() {
        shell().run("cp", "-r", SAMPLE, "saved").expectSuccess();
        assertThat(shell().outgrow("checkpoint", "check", "saved").expectSuccess())
                .contains("generation 1: whole, but without the journal", "generation 2: whole\n");
    }

    @Test
    void fallingBackNeedsTheLaterJournalsToo() throws IOException {
        Path program = finishTwice();
        CrashTrial.remove(directory.resolve("saved/generation-2/index-0"));
        CrashTrial.remove(directory.resolve("saved/undo-2"));
        Outcome outcome = shell().run(program, "region", 6);
        assertThat(outcome.err()).contains("undo-2/rank-0 is missing");
        outcome.expectStatus(1);
    }

    /** A link to itself stands for a file server that fails for a while. */
    @ParameterizedTest
    @ValueSource(strings = {"manifest", "index-1", "data-0-2"})
    void aFailureToReadLosesNoGeneration(String name) throws IOException {
        Path program = finishTwice();
        Path file = directory.resolve("saved/generation-2").resolve(name);
        Path aside = Files.move(file, directory.resolve("aside"));
        Files.createSymbolicLink(file, file);
        Outcome outcome = shell().mpirun(2, program, "region", 7);
        assertThat(outcome.err()).containsPattern("cannot read .*" + name);
        outcome.expectStatus(1);
        Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
        assertThat(shell().run(program, "region", 7).expectSuccess()).startsWith("from 6\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"undo-3", "outgrow.settled"})
    void whatCannotBeReadIsNotTakenForAbsent(String name) throws IOException {
        Path program = finishTwice();
        Path entry = directory.resolve("saved").resolve(name);
        Files.deleteIfExists(entry);
        Files.createSymbolicLink(entry, entry);
        Outcome outcome = shell().run(program, "region", 7);
        assertThat(outcome.err()).containsPattern("cannot read .*" + name);
        outcome.expectStatus(1);
    }

    /** The limit on a file's size stands for the disk. */
    @Test
    void aCommitIsOnTheDiskOrSaysThatItIsNot() {
        shell().write("main.c", """
                #include <outgrow.h>
                #include <signal.h>
                #include <stdlib.h>
                long noise[1 << 22];
                int main(void) {
                    signal(SIGXFSZ, SIG_IGN);
                    OUTGROW_PERSIST(noise);
                    if (!outgrow_first_run()) return noise[12345] == 0;
                    outgrow_begin();
                    for (int i = 0; i < 1 << 22; i++) noise[i] = lrand48() << 32 | lrand48();
                    return outgrow_commit() == -1 ? 4 : raise(SIGKILL);
                }""");
        shell().outgrow("cc", "main.c").expectSuccess();
        shell().run("prlimit", "--fsize=" + (12 << 20), "./a.out").expectStatus(4);
        shell().run("./a.out").expectStatus(128 + 9);
        shell().run("./a.out").expectSuccess();
    }

    @Test
    void transactionsNeedNoDirectory() {
        Shell.in(directory)
                .mpirun(3, Subject.of(MARKED).distributed(), "forks", 5)
                .expectSuccess();
        assertResultOf(5);
    }

    @Test
    void anotherShapeIsRefused() {
        shell().mpirun(2, Subject.of(MARKED).distributed(), "forks", 1).expectSuccess();
        shell().outgrow("cc", "-DSIDE=20", Shell.ROOT.resolve(MARKED)).expectSuccess();
        Outcome outcome = shell().run("./a.out", "forks", 2);
        assertThat(outcome.err())
                .contains("'field' is double[20][20] in the program, but double[300][300] in the checkpoint");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(shell().outgrow("checkpoint", "check", "saved").expectSuccess())
                .contains("generation 2: whole");
    }

    @Test
    void fortran() {
        Subject subject = Subject.of(FORTRAN);
        String first = "T 0 1  0.0  7.0 12502500\n";
        assertThat(shell().run(subject.stock()).expectSuccess()).isEqualTo(first);
        assertThat(shell().mpirun(2, subject.distributed()).expectSuccess()).isEqualTo(first);
        assertThat(shell().mpirun(3, subject.distributed()).expectSuccess()).isEqualTo("F 0 2 -1.0  9.0 25005000\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"userfaultfd", "mprotect"})
    void anArrayInAFileExceedsTheMemoryOfAllRanks(String pages) throws IOException {
        Shell shell =
                shell().with("OUTGROW_MEMORY", "100M").with("OUTGROW_PAGES", pages.equals("mprotect") ? pages : "");
        Path program = Subject.of("src/test/c/checkpoint/large.c").distributed();
        assertThat(Metrics.of(shell, 2, program, 240).ranks()).allMatch(rank -> rank.peakBytes() < 100 << 20);
        assertThat(shell.mpirun(1, program, 240).expectSuccess()).isEqualTo("round 2, 0 wrong, status 0\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OUTGROW_PERSIST(n); OUTGROW_PERSIST(n);                             | two persistent objects are called 'n'
            outgrow_persist("a", malloc(8), OUTGROW_TYPE_INT64, 1, &n);         | the program has no int64[900] at
            outgrow_persist("a", NULL, OUTGROW_TYPE_INT64, 0, NULL);            | the program has no int64 at
            OUTGROW_PERSIST(n); outgrow_begin(); outgrow_begin();               | They do not nest
            outgrow_abort();                                                    | outside a transaction
            _Pragma("omp parallel") _Pragma("omp single") outgrow_checkpoint(); | by one thread of a team
            """)
    void misuseIsExplained(String statements, String message) {
        shell().write(
                        "main.cpp",
                        "#include <outgrow.h>\n#include <stdlib.h>\nint main() { size_t n = 900; " + statements + " }");
        shell().outgrow("c++", "main.cpp").expectSuccess();
        Outcome outcome = shell().mpirun(2, "./a.out");
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(1);
    }

    /** It is of two runs of the Fortran program, on two ranks. */
    @Test
    void aCheckpointOfVersion1Opens() throws IOException {
        shell().run("cp", "-r", SAMPLE, "saved").expectSuccess();
        assertThat(shell().outgrow("checkpoint", "list", "saved").expectSuccess())
                .contains(
                        "generation 2: marked data",
                        "by 2 ranks",
                        "field  float[2][3]",
                        "counts  int64[5000][2]",
                        "phase  byte[16]");
        shell().outgrow("checkpoint", "export", "saved", "counts", "counts.nc").expectSuccess();
        assertThat(shell().run("ncdump", "counts.nc").out()).contains("int64 counts(y, x)", "0, 2,", "0, 10000 ;");
        shell().outgrow("checkpoint", "export", "saved", "field", "field.nc", "--generation", 1)
                .expectSuccess();
        assertThat(shell().run("ncdump", "field.nc").out()).containsIgnoringWhitespaces("field = 1, 1, 2, 1, 1, 1 ;");
        assertThat(shell().outgrow("checkpoint", "export", "saved", "feld", "out.nc")
                        .err())
                .contains("Choose one of [step");
        assertThat(shell().mpirun(3, Subject.of(FORTRAN).distributed()).expectSuccess())
                .isEqualTo("F 0 3 -0.0 12.0 37507500\n");
    }

    @Test
    void aJournalOfVersion1IsApplied() throws IOException {
        shell().run("cp", "-r", SAMPLE, "saved").expectSuccess();
        Files.copy(
                SAMPLE.resolveSibling("journal-1"),
                Files.createDirectory(directory.resolve("saved/undo-2")).resolve("rank-0"));
        Files.delete(directory.resolve("saved/outgrow.settled"));
        shell().write("saved/undo-2/directory", directory.toRealPath().toString());
        Path changed = shell().write("changed.txt", "AFTER, and longer");
        Path made = shell().write("made.txt", "");
        shell().run(Subject.of(FORTRAN).distributed()).expectSuccess();
        assertThat(changed).hasContent("before");
        assertThat(made).doesNotExist();
    }
}
