package outgrow.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays and allocations get the names that the source gives them. */
class NamesTest {
    @Test
    void inCpp(@TempDir Path directory) {
        Explained explained = Explained.of(directory, "names.cpp", """
                #include <cstdlib>
                #include <vector>
                struct Grid {
                    double *u, **rows;
                    std::vector<double> v;
                    double &at(int i) { return v[i]; }
                };
                template <class T> T *make(int n) { return static_cast<T *>(malloc(n * sizeof(T))); }
                void fill(double **out, int n) { *out = new double[n]; }
                double *p, *q;
                void use(...);
                void build(int n) {
                    Grid grid;
                    double *b, *c, **table[] = {&p, &q};
                    double *a = make<double>(n);
                    fill(&b, n);
                    posix_memalign(reinterpret_cast<void **>(&c), 64, n);
                    grid.u = make<double>(n);
                    for (int i = 0; i < n; i++) grid.rows[i] = new double[n];
                    grid.v.resize(n);
                    std::vector<std::vector<double>> m(n);
                    for (int k = 0; k < 2; k++) *table[k] = static_cast<double *>(calloc(n, 8));
                    double large[1 << 20];
                #pragma omp parallel for
                    for (int i = 1; i < n; i++)
                        for (int j = 0; j < n; j++) m[j][i] = grid.at(i - 1) + grid.rows[i][j] + large[i];
                    use(a, b, c);
                }
                """);
        assertThat(explained.allocation("T *make").returned()).isTrue();
        assertThat(explained.allocation("void fill").returned()).isTrue();
        assertThat(explained.allocation("*a =").names()).containsExactly("a");
        assertThat(explained.allocation("*a =").returned()).isFalse();
        assertThat(explained.allocation("fill(&b").names()).containsExactly("b");
        assertThat(explained.allocation("posix_memalign").names()).containsExactly("c");
        assertThat(explained.allocation("grid.u =").names()).containsExactly("grid.u");
        assertThat(explained.allocation("grid.rows[i] =").names()).containsExactly("grid.rows[]");
        assertThat(explained.allocation("resize").names()).containsExactly("grid.v");
        assertThat(explained.allocation("m(n)").names()).containsExactly("m");
        assertThat(explained.allocation("calloc").names()).containsExactly("p", "q");
        assertThat(explained.allocation("double large").names()).containsExactly("large");
        assertThat(explained.array("#pragma", "grid.v").footprint()).isEqualTo("element i-1, one halo element before");
        assertThat(explained.array("#pragma", "grid.rows").footprint()).isEqualTo("row i");
        assertThat(explained.array("#pragma", "m").pattern()).isEqualTo("columns");
    }

    @Test
    void inFortran(@TempDir Path directory) {
        Explained explained = Explained.of(directory, "names.f90", """
                module state
                  type grid
                    integer :: n
                    real(8), allocatable :: u(:, :), v(:)
                  end type
                  real(8), allocatable :: h(:, :)
                  common /block/ first(3000), second(3000)
                contains
                  subroutine make(field, n)
                    real(8), allocatable :: field(:, :)
                    allocate (field(n, n))
                  end subroutine
                  subroutine sweep(g, a, b, next, n)
                    type(grid) :: g
                    real(8) :: a(:, :), b(0:n, -1:n, n), total
                    real(8), allocatable :: w(:), z(:)
                    integer :: next(n)
                    allocate (w(n), g%v(n))
                    z = w
                    call make(h, n)
                    !$omp parallel do reduction(+:total)
                    do j = 2, n - 1
                      do i = 1, n
                        h(i, j) = a(next(i), j - 1) + a(i, j + 1) + g%u(j, i) + second(j) + z(i)
                        total = total + 1
                      end do
                    end do
                    !$omp parallel do ! sections
                    do j = 2, n
                      g%u(:, j) = h(:, j - 1)
                    end do
                    !$omp parallel do ! vectorised
                    do j = 2, n
                      !$omp simd
                      do i = 1, n
                        h(i, j) = a(i, j - 1)
                      end do
                    end do
                    !$omp parallel do collapse(2)
                    do k = 3, n
                      do j = 1, n
                        do i = 1, n
                          h(1, 1) = b(i, j - 1, k - 2)
                        end do
                      end do
                    end do
                  end subroutine
                end module
                """);
        assertThat(explained.allocation("allocate (field").returned()).isTrue();
        assertThat(explained.allocation("allocate (w").names()).containsExactly("w", "g%v");
        assertThat(explained.allocation("z = w").names()).containsExactly("z");
        assertThat(explained.allocation("call make").names()).containsExactly("h");
        assertThat(explained.array("reduction", "a").footprint())
                .isEqualTo("columns j-1 to j+1, one halo column each way");
        assertThat(explained.array("reduction", "h").footprint()).isEqualTo("column j");
        assertThat(explained.array("reduction", "g%u").pattern()).isEqualTo("columns");
        assertThat(explained.array("reduction", "second").footprint()).isEqualTo("element j");
        assertThat(explained.array("reduction", "z").pattern()).isEqualTo("whole");
        assertThat(explained.loop("reduction").mpi()).contains("MPI_Allreduce(total)");
        assertThat(explained.array("! sections", "h").footprint()).isEqualTo("column j-1, one halo column before");
        assertThat(explained.array("! vectorised", "a").footprint()).isEqualTo("column j-1, one halo column before");
        assertThat(explained.array("collapse", "b").footprint()).isEqualTo("plane k-2, two halo planes before");
    }
}
