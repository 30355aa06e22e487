package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** The commands, as a user or a makefile types them. */
class CommandLineTest {
    private static final String ECHO = """
            #include <omp.h>
            #include <stdio.h>
            int main(int argc, char **argv) {
                char line[32] = "";
            #pragma omp parallel
                if (omp_get_thread_num() == omp_get_num_threads() - 1 && fgets(line, sizeof line, stdin))
                    printf("%d %s", omp_get_num_threads(), line);
                for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
                return argc - 1;
            }
            """;

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory.resolve("a model's $place"));
    }

    @Test
    void separateCompilationWithArchivesAndForeignObjects() {
        shell.write(
                "include/model.h", "extern int cells[SIZE], offset; extern _Thread_local int own; void fill(void);");
        shell.write("fill.c", """
                #include "model.h"
                int cells[SIZE];
                _Thread_local int own = 5;
                void fill(void) {
                #pragma omp for
                    for (int i = 0; i < SIZE; i++) cells[i] = own + offset;
                }
                """);
        shell.write("foreign.c", "int offset = 1;");
        shell.write("main.c", """
                #include "model.h"
                #include <omp.h>
                #include <stdio.h>
                int main(void) {
                    offset = 100;
                #pragma omp parallel
                    { own += omp_get_thread_num(); fill(); }
                    printf("%d %d", cells[0], cells[SIZE - 1]);
                }
                """);
        shell.write("flags.rsp", "\uFEFF-I 'include'\r\n\"-DSIZE=(5000 + 1)\" -O3 -g\r\n");
        shell.outgrow("cc", "@flags.rsp", "-Wall", "-Werror", "-c", "fill.c", "main.c")
                .expectSuccess();
        shell.clang("-c", "foreign.c").expectSuccess();
        shell.run("ar", "rcs", "libmodel.a", "fill.o", "foreign.o").expectSuccess();
        shell.outgrow("cc", "-fopenmp", "main.o", "-L.", "-lmodel").expectSuccess();
        assertThat(shell.mpirun(3, "./a.out").expectSuccess()).isEqualTo("105 107");
        assertThat(shell.run("./a.out").expectSuccess()).isEqualTo("105 105");
    }

    @ParameterizedTest
    @CsvSource({
        "-MD -c, a.d",
        "-MMD -MP -c -o out/b.o, out/b.d",
        "-MD -MF deps -MT goal -c, deps",
        "-MMD -o out/prog, out/prog.d"
    })
    void dependencyFilesAreClangs(String flags, String file) throws IOException {
        shell.write("out/a.h", "");
        shell.write("a.c", "#include \"out/a.h\"\nint main(void) {}");
        shell.clang(List.of(flags.split(" ")), "a.c").expectSuccess();
        Path dependencies = shell.directory().resolve(file);
        String expected = Files.readString(dependencies);
        Files.delete(dependencies);
        shell.outgrow("cc", List.of(flags.split(" ")), "a.c").expectSuccess();
        assertThat(dependencies).hasContent(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "-c broken.c",
        "-Wall -c unused.c",
        "-Wall -Werror unused.c",
        "-c missing.c",
        "-fno-such-flag -c unused.c",
        "-E -dM unused.c -o /dev/null"
    })
    void diagnosticsAndStatusAreClangs(String arguments) {
        shell.write("broken.c", "int main(void) { return x; }");
        shell.write("unused.c", "int main(void) { int x; }");
        Outcome expected = shell.clang(List.of(arguments.split(" ")));
        Outcome actual = shell.outgrow("cc", List.of(arguments.split(" ")));
        assertThat(actual).isEqualTo(expected);
    }

    @Test
    void sourceMayComeFromStandardInput() {
        shell.withInput(ECHO).outgrow("cc", "-x", "c", "-", "-o", "echo").expectSuccess();
        assertThat(shell.withInput("hello\n").mpirun(2, "./echo").expectSuccess())
                .isEqualTo("2 hello\n");
    }

    @Test
    void staticArraysMayExceedTwoGibibytes() {
        shell.write("big.c", """
                #include <stdio.h>
                static char cells[3L << 30];
                int main(void) {
                #pragma omp parallel for
                    for (long i = 1; i <= 3; i++) cells[(i << 30) - 1] = i;
                    printf("%d", cells[(3L << 30) - 1]);
                }
                """);
        assertThat(shell.outgrow("run", "-n", 2, "big.c", "-mcmodel=medium").expectSuccess())
                .isEqualTo("3");
    }

    @Test
    void runPassesArgumentsInputAndStatus() {
        shell.write("my echo.c", ECHO);
        Outcome outcome = shell.withInput("hello\n")
                .outgrow("run", "-n", 2, "-t", 2, "my echo.c", "--", "a b", "-n", "$HOME", "--", "@x");
        assertThat(outcome.out()).isEqualTo("4 hello\n[a b][-n][$HOME][--][@x]");
        assertThat(outcome.status()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({
        "run echo.c, --ranks",
        "run -n 0 echo.c, at least 1",
        "run -n 2, nothing to run",
        "run -n 2 no-such-program, neither a source file nor a program",
        "run -n 2 /bin/true 5, after --",
        "cc, no input files",
        "cc -static echo.c, -static is not supported",
        "cc echo.c -o, argument to '-o' is missing",
        "profil, Did you mean 'profile'?",
        "compress --sett x a b, Did you mean '--set'?",
        "run -n 2 gone.c, cannot read gone.c: it does not exist",
        "machine compare . ., cannot read .: it is a directory",
        "grid translate --grid gone.toml echo.c, cannot read gone.toml: it does not exist",
        "grid translate --grid gone.toml --outptu echo.c, Did you mean '--output'?",
        "ad alias --type real --header / echo.c, cannot write /: it is a directory",
        "help --man echo.c, cannot write in echo.c"
    })
    void misuseIsExplained(String arguments, String message) {
        shell.write("echo.c", ECHO);
        Outcome outcome = shell.outgrow(List.of(arguments.split(" ")));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
    }

    @Test
    void theLauncherOfAnotherMpiIsNoticed() {
        Outcome outcome = shell.with("SLURM_STEP_NUM_TASKS", 4)
                .run(Subject.of("bench/workloads/cg.c").distributed(), 10, 2);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("4 processes were started, but this program's MPI sees only one");
    }

    @Test
    void accentsNeedNoLocale() {
        shell.write("Größe/é.c", ECHO);
        assertThat(shell.with("LC_ALL", "C")
                        .withInput("hello")
                        .run(Shell.ROOT.resolve("outgrow"), "run", "-n", 2, "Größe/é.c")
                        .expectSuccess())
                .isEqualTo("2 hello");
    }

    @Test
    void aFullDiskIsAFailure() {
        Outcome outcome = shell.run("sh", "-c", "exec \"$@\" >/dev/full", "sh", Shell.OUTGROW, "help", "grid", "tune");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("cannot write to standard output");
    }

    @Test
    void anArgumentThatJavaCannotDecodeIsNotPassedOn() {
        Outcome outcome = shell.run(
                "sh", "-c", "exec \"$@\" \"$(printf 'caf\\351')\"", "sh", Shell.OUTGROW, "run", "-n", 1, "echo", "--");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("is not in the encoding");
    }

    @Test
    void aTurkishLocaleChangesNothing() {
        Path machine = Shell.ROOT.resolve("src/test/resources/formats/machine-1.json");
        Shell turkish = shell.with("JDK_JAVA_OPTIONS", "-Duser.language=tr -Duser.country=TR");
        assertThat(turkish.outgrow("machine", "compare", machine, machine).expectSuccess())
                .isEqualTo(shell.outgrow("machine", "compare", machine, machine).expectSuccess());
    }

    @Test
    void doctorTriesTheTools() {
        assertThat(shell.outgrow("doctor").expectSuccess())
                .contains("clang", "libLLVM", "mpicc", "netCDF", "ran on 2 ranks");
        Outcome broken = shell.with("OUTGROW_MPICC", "/no/such/mpicc").outgrow("doctor");
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.out()).contains("PROBLEM: OUTGROW_MPICC=/no/such/mpicc");
    }

    @Test
    void theReadmeExampleRunsThroughALink() throws IOException {
        Path link = Files.createSymbolicLink(shell.directory().resolve("outgrow"), Shell.ROOT.resolve("outgrow"));
        assertThat(shell.run(link, "run", "-n", 2, Shell.ROOT.resolve("examples/heat.c"))
                        .expectSuccess())
                .matches("2 threads: mean temperature 0\\.\\d{6} after 200 steps\n");
    }
}
