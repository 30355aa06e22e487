package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** What would not work across ranks does not compile. */
class RefusalsTest {
    private static final String TEMPLATE = """
            #include <omp.h>
            #include <pthread.h>
            #include <sys/mman.h>
            #include <unistd.h>
            int MPI_Init(int *, char ***), omp_helper(void), x;
            void f(pthread_mutex_t *mutex) {
            %s
            }
            """;

    @TempDir
    Path directory;

    private Outcome compile(String body) {
        Shell shell = Shell.in(directory);
        shell.write("model.c", TEMPLATE.replace("%s", body));
        return shell.outgrow("cc", "-c", "model.c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            _Pragma("omp teams") x++;                                        | 'teams'
            _Pragma("omp parallel") { _Pragma("omp cancel parallel") }       | cancellation
            omp_display_affinity("");                                        | _display_affinity
            pthread_cond_wait((void *)8, mutex);                                 | pthread_cond_wait
            fork();                                                          | fork
            mmap(0, 1, 0, 0, 0, 0);                                          | memory from mmap
            MPI_Init(0, 0);                                                  | --no-distribute
            """)
    void isRefusedWithFileAndLine(String statement, String mention) {
        Outcome outcome = compile(statement);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).containsPattern("^model.c:7:\\d+: error: ").contains(mention);
        assertThat(directory.resolve("model.o")).doesNotExist();
    }

    @Test
    void aProgramsOwnFunctionMayStartWithOmp() {
        assertThat(compile("x = omp_helper();").err()).isEmpty();
        assertThat(directory.resolve("model.o")).exists();
    }

    @Test
    void anObjectBuiltWithStockOpenMpDoesNotLink() {
        Shell shell = Shell.in(directory);
        shell.write("main.c", "int x; int main(void) {\n#pragma omp parallel\nx = 1;\n}");
        shell.clang("-fopenmp", "-c", "main.c").expectSuccess();
        Outcome outcome = shell.outgrow("cc", "-fopenmp", "main.o", "-lomp");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("main.c", "compile it with outgrow");
    }
}
