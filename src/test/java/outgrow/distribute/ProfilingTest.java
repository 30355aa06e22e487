package outgrow.distribute;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Shell;

/** What {@code --profile} adds to a program. */
class ProfilingTest {
    /** Prints flops, loads, stores and bytes. It is built by stock clang, which leaves thread-local variables alone. */
    private static final String PROBE = """
            #include <stdint.h>
            #include <stdio.h>
            #include <string.h>
            extern _Thread_local uint64_t outgrow_work[4];
            void report(const char *name) {
                printf("%s %lu %lu %lu %lu\\n", name, outgrow_work[0], outgrow_work[1], outgrow_work[2], outgrow_work[3]);
                memset(outgrow_work, 0, sizeof outgrow_work);
            }
            void report_(void) { report("work"); }
            void __wrap_outgrow_name_local(const void *address, uint64_t bytes, const char *name) {
                printf("local %s %lu\\n", name, bytes);
            }
            """;

    private Shell shell;

    @BeforeEach
    void buildProbe(@TempDir Path directory) {
        shell = Shell.in(directory);
        shell.clang("-c", shell.write("probe.c", PROBE)).expectSuccess();
    }

    private List<String> linesOf(String compiler, Path source) {
        shell.outgrow(compiler, "-O2", "--profile", source, "probe.o", "-Wl,--wrap=outgrow_name_local", "-o", "program")
                .expectSuccess();
        return shell.run("./program").expectSuccess().lines().toList();
    }

    @Test
    void countsWhatCanBeWorkedOutOnPaper() {
        Path source = shell.write("kernels.c", """
                #include <stdlib.h>
                void report(const char *name);
                struct point { double x, y, z; };
                static double blend(const double *a, long i) { return a[i] * a[i] + a[i + 1]; }
                int main(int argc, char **argv) {
                    long n = 101 + argc;
                    double *a = calloc(n * n, 8), *b = calloc(n * n, 8), **in = malloc(n * 8), sum = 0, table[7] = {0};
                    struct point *p = calloc(n, sizeof *p);
                    for (long i = 0; i < n; i++) in[i] = a + i * n;
                    report("serial");
                #pragma omp parallel for
                    for (long i = 1; i < n - 1; i++)
                        for (long j = 1; j < n - 1; j++)
                            b[i * n + j] = 0.25 * (in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1]);
                    report("rows");
                #pragma omp parallel for collapse(2) schedule(dynamic, 7)
                    for (long i = 1; i < n - 1; i++)
                        for (long j = 1; j < n - 1; j++) b[i * n + j] = a[(i - 1) * n + j] - a[(i + 1) * n + j];
                    report("collapsed");
                #pragma omp parallel for reduction(+ : sum)
                    for (long i = 0; i < 100; i++) sum += blend(a, i);
                    report("callee");
                #pragma omp parallel for
                    for (long i = 0; i < 100; i++) p[i].x = p[i].y + p[i].z + table[3];
                    report("fields");
                #pragma omp parallel for
                    for (long i = 0; i < 100; i++)
                        for (int m = 0; m < 5; m++) a[5 * i + m] *= 2;
                    report("short");
                    int *start = malloc(n * sizeof *start);
                    for (int r = 0; r < n; r++) start[r] = 3 * r;
                    report("table");
                #pragma omp parallel for
                    for (int r = 0; r < 100; r++)
                        for (int k = start[r]; k < start[r + 1]; k++) b[k] = a[k] * 2;
                    report("sparse");
                }
                """);
        assertThat(linesOf("cc", source))
                .contains(
                        "serial 0 0 102 816",
                        "rows 40000 40000 10000 160000",
                        "collapsed 10000 20000 10000 160000",
                        "callee 300 200 0 800",
                        "fields 200 200 100 2400",
                        "short 500 500 500 8000",
                        "sparse 300 400 300 5200")
                .contains("local sum 8", "local table 56", "local in 8");
    }

    @Test
    void countsLoopsHoweverTheyEnd() {
        Path source = shell.write("endings.c", """
                void report(const char *name);
                double a[10000];
                int start[101];
                static double norm(int n) {
                    double sum = 0;
                    for (int i = 0; i < n; i++) sum += a[i];
                    return (sum + 1) / n;
                }
                int main(int argc, char **argv) {
                    int n = 99 + argc;
                    double sum = 0;
                    for (int r = 0; r <= n; r++) start[r] = r % 2 * 10;
                    report("table");
                    for (int r = 0; r < n; r++)
                        for (int k = start[r]; k < start[r + 1]; k++) sum += a[k];
                    report("falling");
                    for (int i = -2000000000 * argc; i < 2000000000; i += 1000) sum += 1;
                    report("wide");
                    for (unsigned i = 3000000000u * argc; i > 0; i -= 1000) sum += 1;
                    report("down");
                    for (int r = 0; r < n; r++)
                        for (int k = 0; k < n; k++) { sum += a[k]; if (k == argc) break; }
                    report("late");
                    for (int r = 0; r < n; r++)
                        for (int k = 0; k < n; k++) { if (k == argc) break; sum += a[k]; }
                    report("early");
                    for (int r = 0; r < n; r++)
                        for (int k = 0;;) { sum += a[k]; if (++k > argc) break; }
                    report("endless");
                    for (int r = 0; r < n; r++) sum += norm(3 + argc);
                    report("callee");
                    return sum < 0;
                }
                """);
        assertThat(linesOf("cc", source))
                .map(line -> line.replaceFirst("( \\d+){3}$", ""))
                .containsExactly(
                        "table 0",
                        "falling 500",
                        "wide 4000000",
                        "down 3000000",
                        "late 200",
                        "early 100",
                        "endless 200",
                        "callee 700");
    }

    @Test
    void countsFortranThroughDescriptors() {
        Path source = shell.write("sweep.f90", """
                program sweep
                  real(8), allocatable :: u(:, :, :), v(:, :)
                  real(8) :: weights(300)
                  integer :: i, j, n
                  n = 102 + command_argument_count()
                  allocate (u(n, n, 2), v(0:n, 0:n))
                  u = 1
                  weights = 1
                  call report()
                  !$omp parallel do
                  do j = 2, n - 1
                    do i = 2, n - 1
                      v(i, j) = u(i - 1, j, 1) + u(i + 1, j, 1) + u(i, j - 1, 1) + u(i, j + 1, 1) + u(i, j, 2) + weights(1)
                    end do
                  end do
                  call report()
                end program
                """);
        assertThat(linesOf("fc", source)).contains("work 50000 50000 10000 240000", "local n 4");
    }

    @Test
    void keepsLoopsVectorised() {
        for (String workload : List.of("jacobi.c", "shallow_water.c")) {
            assertThat(vectorised(workload, List.of("--profile")))
                    .isNotEmpty()
                    .containsAll(vectorised(workload, List.of()));
        }
    }

    private List<String> vectorised(String workload, List<String> flags) {
        Path source = Shell.ROOT.resolve("bench/workloads").resolve(workload);
        return shell.outgrow("cc", "-O3", "-mavx2", "-Rpass=loop-vectorize", flags, "-c", source)
                .err()
                .lines()
                .filter(line -> line.contains("vectorized loop"))
                .toList();
    }
}
