package outgrow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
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
            int MPI_Init(int *, char ***), omp_helper(void), kmp_search(void), x;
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
            pthread_cond_timedwait((void *)8, mutex, (void *)8);             | pthread_cond_timedwait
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
        assertThat(compile("x = omp_helper() + kmp_search();").err()).isEmpty();
        assertThat(directory.resolve("model.o")).exists();
    }

    @Test
    void eachRoutineOfLibompIsRefusedOrLinks() {
        Shell shell = Shell.in(directory);
        List<String> routines = routinesOfLibomp(shell);
        shell.write("all.c", callsOf(routines));
        String refusals = shell.outgrow("cc", "-c", "all.c").err();
        List<String> accepted = IntStream.range(0, routines.size())
                .filter(index -> !refusals.contains("all.c:" + (index + 1) + ":"))
                .mapToObj(routines::get)
                .toList();
        assertThat(accepted).contains("omp_get_thread_num", "omp_set_schedule_");
        shell.write("accepted.c", callsOf(accepted) + "int main(void) {}");
        shell.outgrow("cc", "accepted.c").expectSuccess();
    }

    /** Without two that it exports for its own use. */
    private static List<String> routinesOfLibomp(Shell shell) {
        String library =
                shell.clang("-print-file-name=libomp.so").expectSuccess().strip();
        return shell.run("nm", "--dynamic", "--defined-only", library)
                .expectSuccess()
                .lines()
                .filter(line ->
                        line.matches(".* [TW] (omp|ompc|kmp|kmpc)_.*") && !line.contains("threadprivate_insert"))
                .map(line -> line.replaceAll(".* |@.*", ""))
                .distinct()
                .toList();
    }

    /** One on each line. */
    private static String callsOf(List<String> names) {
        return names.stream()
                .map(name -> "void %1$s(void); void call_%1$s(void) { %1$s(); }\n".formatted(name))
                .collect(joining());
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
