package outgrow.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.German;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** What programs and their users do around a crash. */
class HabitsTest {
    private static final int KILLED = 137;

    @TempDir
    Path directory;

    private Shell in(String name) {
        return Shell.in(directory.resolve(name))
                .with("OUTGROW_CHECKPOINT", "saved")
                .withInput("one two");
    }

    private static Subject habits() {
        return Subject.of("src/test/cpp/checkpoint/habits.cpp");
    }

    private void crash(Shell shell, Object... command) {
        shell.with("DIE", 1).run(command).expectStatus(KILLED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "directories",
                "descriptors",
                "input",
                "catching",
                "processState",
                "ownGenerator",
                "markedLate",
                "markedOutput"
            })
    void aResumedRunEndsLikeAnyOther(String habit) {
        String expected = in("stock").run(habits().stock(), habit).expectSuccess();
        crash(in("ours"), habits().distributed(), habit);
        assertThat(in("ours").mpirun(2, habits().distributed(), habit).expectSuccess())
                .isEqualTo(expected);
        assertThat(Subject.filesIn(in("ours"))).isEqualTo(Subject.filesIn(in("stock")));
    }

    @Test
    void theLocaleComesBackOrIsMissed() {
        German.of(in("ours")).run("sh", "-c", "cp -r $LOCPATH/$LC_ALL ../own").expectSuccess();
        Shell installed = in("ours").with("LOCPATH", directory);
        crash(installed.with("LC_ALL", "own"), habits().distributed(), "ownLocale");
        assertThat(in("ours").run(habits().distributed(), "ownLocale").err())
                .contains("the locale own, which this node lacks");
        assertThat(installed.run(habits().distributed(), "ownLocale").expectSuccess())
                .isEqualTo("0,5\n");
    }

    @Test
    void anArrayThatFillsBitByBitKeepsFewFiles() {
        crash(in("ours"), habits().distributed(), "markedSeries");
        assertThat(in("ours")
                        .run("sh", "-c", "ls saved/generation-61")
                        .expectSuccess()
                        .lines())
                .hasSizeLessThan(50);
        assertThat(in("ours").run(habits().distributed(), "markedSeries").expectSuccess())
                .isEqualTo(in("stock").run(habits().stock(), "markedSeries").expectSuccess());
    }

    /** The directory stands for a file that NFS keeps while it is open. */
    @Test
    void whatCannotBeRemovedHoldsUpNothingElse() {
        in("ours").write("saved/outgrow.discarded/held/file", "");
        assertThat(in("ours").run(habits().distributed(), "catching").err()).isEmpty();
        assertThat(in("ours").run("ls", "saved").out()).isEqualTo("outgrow.discarded\noutgrow.lock\n");
    }

    @Test
    void aHandlerForQuickExitComesBack() {
        Shell shell = in("ours");
        shell.write("main.c", """
                #include <outgrow.h>
                #include <stdio.h>
                #include <stdlib.h>
                void leave(void) { puts("left"); fflush(stdout); }
                int main(void) {
                    at_quick_exit(leave);
                    outgrow_checkpoint();
                    if (getenv("DIE")) return 137;
                    quick_exit(0);
                }""");
        shell.outgrow("cc", "main.c").expectSuccess();
        crash(shell, "./a.out");
        assertThat(shell.mpirun(2, "./a.out").expectSuccess()).isEqualTo("left\n");
        assertThat(shell.run("ls", "saved").out()).isEqualTo("outgrow.lock\n");
    }

    @Test
    void aResumedRunDestroysItsGlobalsAndKeepsTheCheckpointIfItFails() {
        Shell shell = in("ours");
        shell.write("main.cpp", """
                #include <outgrow.h>
                #include <stdio.h>
                #include <stdlib.h>
                struct Log { ~Log() { puts("closed"); } } journal;
                int main() { outgrow_checkpoint(); return getenv("DIE") ? 137 : 3; }""");
        shell.outgrow("c++", "-O2", "main.cpp").expectSuccess();
        crash(shell, "./a.out");
        assertThat(shell.mpirun(2, "./a.out"))
                .extracting(Outcome::status, Outcome::out)
                .containsExactly(3, "closed\n");
        assertThat(shell.run("ls", "saved").out()).contains("generation-1");
    }

    @Test
    void aSharedLibraryKeepsItsVariables() {
        Shell shell = in("ours");
        shell.write("count.c", "int count(void) { static int calls = 10; return ++calls; }");
        shell.write("main.c", """
                #include <outgrow.h>
                #include <stdlib.h>
                int count(void);
                int main(void) { count(); outgrow_checkpoint(); return getenv("DIE") ? 137 : count(); }""");
        shell.outgrow("cc", "-shared", "-fPIC", "count.c", "-o", "libcount.so").expectSuccess();
        shell.outgrow("cc", "main.c", shell.directory().resolve("libcount.so")).expectSuccess();
        crash(shell, "./a.out");
        assertThat(shell.mpirun(2, "./a.out").status()).isEqualTo(12);
    }

    @Test
    void fortranInputMayBeEditedAndOutputIsFlushed() {
        Shell shell = in("ours");
        shell.write("main.f90", """
                use outgrow
                integer, target :: step = 0
                integer :: steps, status
                open (10, file='steps')
                read (10, *) steps
                call outgrow_persist('step', step)
                open (11, file='log', position='append')
                do while (step < steps)
                  call outgrow_begin()
                  step = step + 1
                  write (11, '(i1)') step
                  status = outgrow_commit()
                end do
                rewind (10)
                close (10)
                open (10, file='steps')
                call get_environment_variable('DIE', status=status)
                if (status == 0) call execute_command_line('kill -9 $PPID')
                end""");
        shell.outgrow("fc", "main.f90").expectSuccess();
        shell.write("steps", "2\n");
        crash(shell, "./a.out");
        Path steps = shell.write("steps", "4 ! a longer run\n");
        shell.run("./a.out").expectSuccess();
        assertThat(steps).hasContent("4 ! a longer run");
        assertThat(shell.directory().resolve("log")).hasContent("1\n2\n3\n4");
    }

    @Test
    void aStaticCxxLibraryOpensFiles() {
        Shell shell = in("ours");
        shell.write(
                "main.cpp",
                "#include <fstream>\nint main() { std::ofstream(\"out\") << 7; std::wofstream(\"wide\") << 8; }");
        shell.outgrow("c++", "-O2", "-static-libstdc++", "main.cpp").expectSuccess();
        shell.run("./a.out").expectSuccess();
        assertThat(shell.directory().resolve("out")).hasContent("7");
        assertThat(shell.directory().resolve("wide")).hasContent("8");
    }

    @Test
    void aCopyOfACrashedRunLeavesTheOriginalAlone() {
        crash(in("first"), habits().distributed(), "markedOutput");
        in("").run("cp", "-a", "first", "second").expectSuccess();
        Outcome outcome = in("second").run(habits().distributed(), "markedOutput");
        assertThat(outcome.err()).contains("first left changes to its files");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void aMissingJournalIsRefused() throws IOException {
        crash(in("ours"), habits().distributed(), "descriptors");
        in("ours").run("sh", "-c", "rm -r saved/undo-*").expectSuccess();
        assertThat(in("ours").outgrow("checkpoint", "check", "saved").out()).contains("rank-0 is missing");
        assertThat(in("ours").run(habits().distributed(), "descriptors").err()).contains("rank-0 is missing");
        assertThat(Files.readString(directory.resolve("ours/log"))).isEqualTo("once\n");
    }

    @Test
    void anotherRanksMissingJournalIsRefused() {
        Shell shell = in("ours").with("OUTGROW_NETCDF_SMALL", "16K").with("OUTGROW_TEAM", 2);
        shell.write("main.c", """
                #include <netcdf.h>
                #include <outgrow.h>
                #include <stdlib.h>
                int values[1 << 20];
                int main(void) {
                    int file, dimension, status = nc_create("out.nc", 0, &file);
                    status |= nc_def_dim(file, "x", 1 << 20, &dimension) | nc_def_var(file, "v", NC_INT, 1, &dimension, 0);
                    status |= nc_enddef(file);
                    outgrow_checkpoint();
                #pragma omp parallel for
                    for (int i = 0; i < 1 << 20; i++) values[i] = i;
                    status |= nc_put_var_int(file, 0, values) | nc_close(file);
                    return status ? 1 : getenv("DIE") ? 137 : 0;
                }""");
        shell.outgrow("cc", "main.c", "-lnetcdf").expectSuccess();
        shell.with("DIE", 1).mpirun(2, "./a.out").expectStatus(KILLED);
        shell.run("mv", "saved/undo-1/rank-1", "aside").expectSuccess();
        assertThat(shell.outgrow("checkpoint", "check", "saved").out()).contains("rank-1 is missing");
        Outcome refused = shell.run("./a.out");
        assertThat(refused.err()).contains("rank-1 is missing");
        refused.expectStatus(1);
        shell.run("mv", "aside", "saved/undo-1/rank-1").expectSuccess();
        shell.run("./a.out").expectSuccess();
    }

    @Test
    void aFileInDefineModeIsNamedWhenMarkedDataIsSaved() {
        Shell shell = in("ours");
        shell.write("main.c", """
                #include <netcdf.h>
                #include <outgrow.h>
                int main(void) {
                    int file, status = nc_create("out.nc", 0, &file);
                    OUTGROW_PERSIST(status);
                    outgrow_checkpoint();
                    outgrow_checkpoint();
                    return status;
                }""");
        shell.outgrow("cc", "main.c", "-lnetcdf").expectSuccess();
        assertThat(shell.run("./a.out").err()).containsOnlyOnce("main.c:4, is in define mode");
    }

    @Test
    void theUsersOwnEntriesAreNotTakenForOurs() {
        Path table = in("ours").write("saved/partial-1/table.csv", "1,2");
        assertThat(in("ours").run(habits().distributed(), "catching").err()).contains("that are not Outgrow's");
        assertThat(table).exists();
    }

    @Test
    void containersAreNotMarkedInSilence() {
        Shell shell = in("ours");
        shell.write(
                "vector.cpp",
                "#include <outgrow.h>\n#include <vector>\nint main() { std::vector<int> v; OUTGROW_PERSIST(v); }");
        assertThat(shell.outgrow("c++", "vector.cpp").err()).contains("this would save the container");
        shell.write("main.c", """
                #include <outgrow.h>
                #include <stdlib.h>
                struct { long n; int *values; } grid;
                int main(void) { grid.values = malloc(40); OUTGROW_PERSIST(grid); outgrow_checkpoint(); }""");
        shell.outgrow("cc", "main.c").expectSuccess();
        assertThat(shell.run("./a.out").err())
                .contains("'grid' seems to hold a pointer or an allocatable array at byte 8");
    }
}
