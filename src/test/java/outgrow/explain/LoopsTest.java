package outgrow.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said of C's loops and of what is in them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LoopsTest {
    private static final String SOURCE = """
            #include <netcdf.h>
            #include <omp.h>
            #include <stdio.h>
            enum { N = 2000 };
            double grid[N][N], flat[N * N], slots[64], bins[100];
            omp_lock_t lock;
            int elsewhere(int);
            static void twice(double *x, int n) {
            #pragma omp parallel for // at two depths
                for (int i = 0; i < n; i++) x[i] *= 2;
            }
            void parallel(int n, int m, double *a, double *b, double *padded, int *index, int *start) {
            #pragma omp parallel for // columns
                for (int j = 0; j < N; j++)
                    for (int i = 1; i < N; i++) grid[i][j] += grid[i - 1][j];
            #pragma omp parallel for // shifted
                for (int i = 1; i < n - 2; i++)
                    for (int j = 0; j < m; j++) { int c = i * m + j; b[c] = a[c - m] + a[c + 2 * m]; }
            #pragma omp parallel for // fixed size
                for (int i = 1; i < N; i++)
                    for (int j = 0; j < N; j++) grid[i][j] = flat[i * N + j - N];
            #pragma omp parallel for // periodic
                for (int i = 0; i < n; i++)
                    for (int j = 0; j < m; j++) b[i * m + j] = a[(i + 1) % n * m + j] + a[(i - 1 + n) % n * m + j];
            #pragma omp parallel for // end of the row
                for (int i = 0; i < n; i++) b[i * (m + 2)] = a[i * (m + 2) + m];
            #pragma omp parallel for collapse(2) // collapsed
                for (int i = 1; i < n; i++)
                    for (int j = 0; j < m; j++) b[i * m + j] = a[(i - 1) * m + j];
            #pragma omp parallel for // neighbours
                for (int i = 2; i < n - 2; i++)
                    for (int d = -2; d <= 2; d++) b[i] += a[i + d];
            #pragma omp parallel for // unknown step
                for (int i = 0; i < N; i++)
                    for (int j = 0; j < N; j += m) grid[i][j] = 0;
            #pragma omp parallel for // reversed
                for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
            #pragma omp parallel for // product
                for (int i = 0; i < n; i++)
                    for (int k = 0; k < n; k++) b[i] += grid[i][k] * a[k];
            #pragma omp parallel for // triangle
                for (int i = 0; i < n; i++)
                    for (int k = 0; k <= i; k++) b[i] += a[k];
            #pragma omp parallel for // downwards
                for (int i = n - 1; i > 0; i--) b[i] = a[i - 1];
            #pragma omp parallel for // in place
                for (int i = 0; i < n; i++) b[i + 1] += a[i];
            #pragma omp parallel for // next plane
                for (int i = 0; i < N - 1; i++) grid[1][i + 1] = grid[0][i];
            #pragma omp parallel for // outer
                for (int i = 0; i < n; i++) {
                    double sum = 0;
            #pragma omp parallel for reduction(+ : sum) // inner
                    for (int j = 0; j < N; j++) sum += grid[j][i];
                    b[i] = sum;
                    twice(a + i * m, m);
                }
                twice(a, n);
            #pragma omp parallel for // sparse
                for (int i = 0; i < n; i++)
                    for (int k = start[i]; k < start[i + 1]; k++) b[i] += flat[k] * a[index[k]];
            #pragma omp parallel for // opaque
                for (int i = 0; i < n; i++) b[i] = a[elsewhere(i)];
            #pragma omp parallel for schedule(static, 1) // small chunks
                for (int i = 0; i < n; i++) b[i] = 0;
            #pragma omp parallel for schedule(static, 100000) // large chunks
                for (int i = 0; i < n; i++) b[i] = 0;
            #pragma omp parallel for // slots
                for (int i = 0; i < n; i++) slots[omp_get_thread_num()] += a[i];
            #pragma omp parallel
                {
                    int thread = omp_get_thread_num();
                    double mine = 0;
            #pragma omp for // padded slots
                    for (int i = 0; i < n; i++) { padded[thread * 1024] += a[i]; mine += a[i]; }
            #pragma omp critical // merged once
                    { bins[0] += mine; bins[1] += 1; }
                }
            #pragma omp parallel for // contended
                for (int i = 0; i < n; i++) {
            #pragma omp critical // hot
                    { bins[0] += a[i]; bins[1] += 1; }
                    omp_set_lock(&lock);
                    omp_unset_lock(&lock);
                    printf("%d", i);
                    if (a[i] < 0) puts("negative");
                }
            #pragma omp parallel for
                for (int i = 0; i < n; i++) {
            #pragma omp atomic
                    bins[2] += a[i]; // batched
                }
            #pragma omp parallel for ordered
                for (int i = 0; i < n; i++) {
            #pragma omp ordered
                    bins[3] = i;
                }
            #pragma omp parallel
            #pragma omp single
            #pragma omp task
                a[0] = 0;
                nc_put_var_double(n, m, b);
            }
            double serial(int n, double *a, double *b) {
                double sum = 0;
                for (int i = 0; i < n; i++) a[i] = 2 * b[i]; // independent
                for (int i = 0; i < n; i++) sum += a[i]; // carried
                for (int i = 0; i < n; i++) a[i] = elsewhere(i); // calling
                for (int i = 0; i < n; i++) { if (a[i] < 0) break; b[i] = 0; } // breaking
                for (int i = 0; i < 9; i++) printf("%g", a[i]); // tiny
                return sum;
            }
            """;

    @SuppressWarnings("NullAway.Init")
    private Explained explained;

    @BeforeAll
    void explain(@TempDir Path directory) {
        explained = Explained.of(directory, "loops.c", SOURCE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            // columns        | grid  | columns  | a strip through the whole array, since `j` is not its slowest-varying index
            // shifted        | a     | blocks   | rows i-1 to i+2, one halo row before and two rows after
            // fixed size     | flat  | blocks   | row i-1, one halo row before
            // periodic       | a     | blocks   | rows i-1 to i+1, wrapping round, one halo row each way
            // end of the row | a     | blocks   | slice i
            // collapsed      | a     | blocks   | row i-1, one halo row before
            // neighbours     | a     | blocks   | elements i-2 to i+2, two halo elements each way
            // unknown step   | grid  | blocks   | row i
            // reversed       | a     | blocks   | a part that moves steadily with `i`
            // product        | a     | whole    | elements whose subscripts do not depend on `i`
            // triangle       | a     | whole    | elements whose subscripts do not depend on `i`
            // downwards      | a     | blocks   | element i-1, one halo element before
            // in place       | b     | blocks   | element i+1
            // next plane     | grid  | blocks   | reads element i, one halo element before; writes element i+1
            // sparse         | flat  | blocks   | the run of elements that `start` gives for `i`
            // sparse         | a     | indirect | wherever `index` points
            // opaque         | a     | unknown  | could not tell: it depends on the result of `elsewhere`
            // small chunks   | b     | cyclic   | element i
            """)
    void footprint(String loop, String name, String pattern, String words) {
        assertThat(explained.array(loop, name).pattern()).isEqualTo(pattern);
        assertThat(explained.array(loop, name).footprint()).isEqualTo(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            // columns      | not the slowest-varying index of `grid`
            // sparse       | reaches `a` through `index`
            // opaque       | No footprint could be derived for `a`
            // small chunks | several ranks write the same page of `b`
            // slots        | its own slot of `slots`
            // contended    | critical section is entered again and again
            // carried      | because `sum` carries over
            // calling      | because it calls `elsewhere`
            // breaking     | early
            """)
    void warns(String loop, String words) {
        assertThat(explained.loop(loop).slow()).anyMatch(text -> text.contains(words));
    }

    @ParameterizedTest
    @CsvSource({
        "// shifted",
        "// periodic",
        "// product",
        "// large chunks",
        "// padded slots",
        "// independent",
        "// tiny"
    })
    void staysQuiet(String loop) {
        assertThat(explained.loop(loop).slow()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "// hot, critical, true",
        "// merged once, critical, false",
        "omp_set_lock, lock, true",
        "printf, io, true",
        "puts, io, false",
        "// batched, atomic, false",
        "omp ordered, ordered, true",
        "omp task, task, true",
        "nc_put_var, netcdf, false"
    })
    void remarks(String mark, String topic, boolean slow) {
        assertThat(explained.remark(mark).topic()).isEqualTo(topic);
        assertThat(explained.remark(mark).slow()).isEqualTo(slow);
    }

    @Test
    void placesALoopFromItsDirectiveToItsEnd() {
        Explanation.Loop loop = explained.loop("// columns");
        assertThat(loop.lastLine()).isEqualTo(loop.line() + 2);
        assertThat(loop.function()).isEqualTo("parallel");
        assertThat(loop.mpi()).contains("MPI_Alltoall(grid: from blocks to strips)");
    }

    @Test
    void sketchesAnExchangeOnlyWhereOneMayBeNeeded() {
        assertThat(explained.loop("// in place").mpi()).containsExactly("loop over this rank's block of i");
        for (String loop : List.of("// reversed", "// opaque")) {
            assertThat(explained.loop(loop).mpi())
                    .contains("MPI_Alltoallv(a: whatever is read outside this rank's part, if anything)");
        }
    }

    @Test
    void aLoopInANestedRegionIsNotDivided() {
        Explanation.Loop inner = explained.loop("// inner");
        assertThat(inner.division()).startsWith("Not divided");
        assertThat(List.of(inner.slow(), inner.notes(), inner.mpi())).allMatch(List::isEmpty);
        assertThat(explained.loop("// outer").notes()).anyMatch(note -> note.contains("region inside it"));
        assertThat(explained.loop("// at two depths").division()).contains("one block for each thread");
    }

    @Test
    void splitsOnlyWhatThePassOffers(@TempDir Path directory) {
        assertThat(explained.loop("// independent").split()).isTrue();
        assertThat(explained.loop("// carried").split()).isFalse();
        Explanation.Loop unoptimised =
                Explained.of(directory, "loops.c", SOURCE, "-O0").loop("// independent");
        assertThat(unoptimised.split()).isFalse();
        assertThat(unoptimised.slow()).anyMatch(text -> text.contains("-O1 or higher"));
    }
}
