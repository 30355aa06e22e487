package outgrow.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

class ExplainCommandTest {
    private static final Path JACOBI = Shell.ROOT.resolve("bench/workloads/jacobi.c");

    private static final String FILL = """
            void fill(long n, double *a) {
            #pragma omp parallel for
                for (long i = 0; i < n; i++) a[i + SHIFT] = 0;
            }
            """;

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory);
    }

    @Test
    void annotatesAHealthyProgramWithoutAlarm() {
        assertThat(shell.outgrow("explain", JACOBI).expectSuccess())
                .containsSubsequence(
                        "for (int m = 0; m < 2; m++)\n",
                        "> Serial, but split further in",
                        "| #pragma omp parallel for reduction(max : residual)\n",
                        "`in`: rows i-1 to i+1, one halo row each way (read)\n",
                        "`out`: row i (written)\n",
                        "MPI_Sendrecv(in: last row to rank+1, halo from rank-1)",
                        "MPI_Allreduce(residual)",
                        "|     for (long i = 1; i < n - 1; i++)\n",
                        "Nothing was found that would be slow")
                .doesNotContain("SLOW");
    }

    @Test
    void printsRemarksForEditors() {
        shell.write("fill.c", FILL);
        assertThat(shell.outgrow("explain", "fill.c", "-DSHIFT=1", "--format=remarks")
                        .expectSuccess()
                        .lines())
                .allMatch(line -> line.startsWith("fill.c:2:1: remark: "))
                .contains("fill.c:2:1: remark: `a`: element i+1 (written)");
    }

    @Test
    void explainsAProgramFromAnotherDirectoryAndLeavesOutWhatChanged() throws IOException {
        Shell build = Shell.in(shell.directory().resolve("build"));
        build.write("fill.c", FILL);
        build.write("edited.c", "int edited(void) { return 0; }");
        build.write("main.c", "int edited(void); int main(void) { return edited(); }");
        build.outgrow("cc", "-O2", "-DSHIFT=2", "-MD", "-c", "fill.c").expectSuccess();
        build.outgrow("cc", "fill.o", "edited.c", "main.c", "-o", "program").expectSuccess();
        build.write("edited.c", "int edited(void) { return 1; }");
        Files.delete(build.directory().resolve("main.c"));
        Files.delete(build.directory().resolve("fill.d"));

        Explanation explanation = Explained.json(shell, "build/program");
        assertThat(explanation.loops()).singleElement().satisfies(loop -> {
            assertThat(loop.file())
                    .isEqualTo(build.directory().resolve("fill.c").toString());
            assertThat(loop.arrays().getFirst().footprint()).isEqualTo("element i+2");
        });
        assertThat(explanation.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("edited.c has changed"),
                        second -> assertThat(second).contains("main.c is gone"));
        assertThat(build.directory().toFile().list())
                .containsExactlyInAnyOrder("fill.c", "fill.o", "edited.c", "program");
    }

    @Test
    void explainsAnObjectThatIsNotDistributed() {
        shell.outgrow("cc", "--no-distribute", "-O2", "-c", Shell.ROOT.resolve("bench/workloads/jacobi_mpi.c"))
                .expectSuccess();
        Explanation explanation = Explained.json(shell, "jacobi_mpi.o");
        assertThat(explanation.allocations())
                .anyMatch(allocation -> allocation.names().equals(List.of("cells[]")));
        assertThat(explanation.loops())
                .allMatch(loop -> !loop.parallel() && loop.slow().isEmpty())
                .anyMatch(loop ->
                        loop.arrays().stream().anyMatch(array -> array.name().equals("out")));
    }

    @Test
    void seesAcrossFortranFilesInAnyOrderAndWritesNoModules() {
        shell.write("work.f90", """
                module work
                contains
                  subroutine tally(column)
                    real :: column(:)
                    do i = 1, size(column)
                      column(i) = column(i) + 1
                    end do
                    print *, column(1)
                  end subroutine
                end module
                """);
        shell.write("main.f90", """
                use work
                real :: a(5000, 5000)
                !$omp parallel do
                do j = 1, 5000
                  call tally(a(:, j))
                end do
                end
                """);
        Explanation explanation = Explained.json(shell, "main.f90", "work.f90");
        assertThat(explanation.loops())
                .singleElement()
                .satisfies(loop -> assertThat(loop.notes()).anyMatch(note -> note.contains("`tally`")));
        assertThat(explanation.remarks())
                .singleElement()
                .satisfies(remark -> assertThat(remark.line()).isEqualTo(8));
        assertThat(shell.directory().toFile().list()).noneMatch(name -> name.endsWith(".mod"));
    }

    @Test
    void readsSourcesFromAnyEditor() throws IOException {
        String source = FILL.replace("{\n", "{ // 20 \u00b0C\n").replace("\n", "\r\n");
        Files.writeString(shell.directory().resolve("latin.c"), source, ISO_8859_1);
        shell.write("marked.c", "\ufeff" + source.replace("fill", "other"));
        assertThat(shell.outgrow("explain", "-DSHIFT=0", "latin.c", "marked.c").expectSuccess())
                .contains("    1 | void fill(long n, double *a) { // 20 \u00b0C\n    2 | #pragma")
                .contains("    1 | void other(long n, double *a) { // 20 \u00b0C\n    2 | #pragma");
    }

    @Test
    void saysWhatIsWrongWithItsInput() {
        shell.write("fill.c", FILL);
        shell.write("forking.c", "int fork(void);\nint main(void) { return fork(); }\n");
        shell.write("notes.txt", "not a program");
        expectError(2, "nothing to explain");
        expectError(2, "cannot read missing.c: it does not exist", "missing.c");
        expectError(2, "missing is neither a source file nor a program", "missing");
        expectError(1, "does not say how it was compiled", "notes.txt");
        expectError(1, "fill.c:3:40: error: use of undeclared identifier 'SHIFT'", "fill.c");
        expectError(1, "forking.c:2:25: error: fork is not supported", "forking.c");
    }

    private void expectError(int status, String message, String... words) {
        Outcome outcome = shell.outgrow("explain", List.of(words));
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
    }
}
