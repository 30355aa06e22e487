package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.diagnostics.Encoding;

class LanguageTest {
    private static final String IN_C = """
            #include <math.h>
            #include <stdio.h>
            #if 0
            It's not code { foreach c in grid
            #endif
            struct state { int id; double CELL 3D t; };
            double CELL 2D a, b, wind[2][3];
            static double COLUMN dz;
            long EDGE 2D count;

            static void twice(const double CELL 2D in, double CELL 2D out);
            static void twice(const double CELL 2D in, double CELL 2D out) {
                foreach c in grid / k out[c] = 2 * in[c.east()];
            }

            static int shadowed(void) {
                int a[2][2] = {{1, 2}, {3, 4}}; // not the field, nor is "a[c]"
                return a[1][0];
            }

            int main(void) {
                struct state state, *s = &state;
                ALLOC a, b, wind, dz, count, s->t;
                for (int k = 0; k < 3; k++) dz[k] = k + 1;
                foreach c in grid / k { a[c] = 10 * c.y + c.x; }
                twice(a, b);
                SWAP a, b;
                printf("%g %g %d\\n", a[2][5], b[2][5], shadowed());

                if (dz[0] > 0) foreach c in grid / k {
                    s->t[c.k(0)] = b[c];
                    for (int k = 1; k < 3; k++) {
                        if (k == 7) break;
                        s->t[c.k(k)] = s->t[c.k(k).above()] + dz[c.k(k)];
                    }
                } else return 1;
                foreach p in grid.cells / k * d{0..1} wind[p][p.d][2] = p.d + REDUCE(max, n={0..LAST}, b[p.around(n)]);
                printf("%g %g %g\\n", state.t[2][1][3], wind[1][4][1][2], wind[1][4][1][1]);

                long edges = 0, product = 1;
                double top = 0, plain[NY][NX];
                foreach e IN grid / k | y{0, 2..NY} { count[e] = 1; edges++; }
                foreach c in grid / k | x{1} | y{0..2} product *= 1 + count[c.north_edge()];
                foreach c in grid / k {
                    plain[c] = 0;
                    for (int n = 0; n < 3; n++) plain[c] += b[c.around(n)];
                    top = fmax(top, b[c.north()]);
                }
                printf("%ld %ld %g %g\\n", edges, product, plain[1][5], top);
                DEALLOC a, b, wind, dz, count, s->t;
                return 0;
            }
            """;

    private static final String IN_FORTRAN = """
            module fields
              implicit none
              private
              public :: a, b, wind, dz, state, twice
              type :: state
                real(8), CELL, 3D :: t
              end type
              real(8), CELL, 2D :: a, b, wind(0:1, 3)
              real(8), COLUMN :: dz
            contains
              subroutine twice(in, out)
                real(8), CELL, 2D, intent(in) :: in
                real(8), CELL, 2D, intent(out) :: out
                foreach c in grid / k
                  out(c) = 2 * in(c%east())
                end foreach
              end subroutine
            end module
            """;

    private static final String FORTRAN_MAIN = """
            program main
              use fields, only: a, old => b, wind, dz, state, twice
              implicit none
              type(state) :: s
              integer, EDGE, 2D :: count
              integer :: k, n, edges = 0, product = 1
              real(8) :: top = 0, plain(NX, NY), total, half
              ALLOC a, old, wind, dz, count, s%t
              do k = 1, 3; dz(k) = k; end do
              foreach c in grid / k
                a(c) = 10 * (c%y - 1) + c%x - 1
              end foreach
              call twice(out=old, in=a)
              SWAP a, old
              print '(i0, 1x, i0, a)', nint(a(6, 3)), nint(old(6, 3)), ' 3'

              foreach c in grid / k
                s%t(c%k(1)) = old(c)
                do k = 2, 3
                  if (k == 7) exit
                  s%t(c%k(k)) = s%t(c%k(k)%above) & ! goes on
                    + dz(c%k(k))
                end do
              end foreach
              foreach p in grid%cells / k * d{0..1}
                wind(p, p%d, 3) = p%d + REDUCE(max, n={0..LAST},
                  old(p%around(n)))
              end foreach
              print '(*(i0, :, 1x))', nint(s%t(4, 2, 3)), nint(wind(5, 2, 1, 3)), nint(wind(5, 2, 1, 2))

              foreach e in grid / k | y{1, 3..NY+1}
                count(e) = 1; edges = edges + 1
              end foreach
              foreach c in grid / k | x{2} | y{1..3}
                product = product * (1 + count(c%north_edge))
              end foreach
              foreach c in grid / k
                if (c%x > 3) then
                  total = 0
                else
                  total = 0 * c%x
                end if
                do n = 0, 2
                  total = total + old(c%around(n))
                end do
                call halve(total, half)
                plain(c) = 2 * half
                top = max(top, old(c%north))
              end foreach
              print '(*(i0, :, 1x))', edges, product, nint(plain(6, 2)), nint(top)
            contains
              subroutine halve(whole, part)
                real(8), intent(in) :: whole
                real(8), intent(out) :: part
                part = whole / 2
              end subroutine
            end program
            """;

    private static final String EXPECTED = "40 25 3\n18 16 0\n24 4 35 35";

    @TempDir
    Path directory;

    @Test
    void c() {
        assertThat(Translated.of(directory, Samples.BOX, "model.c", IN_C).output())
                .isEqualTo(EXPECTED);
    }

    @Test
    void fortran() {
        assertThat(Translated.of(directory, Samples.BOX, "fields.f90", IN_FORTRAN, "main.f90", FORTRAN_MAIN)
                        .output())
                .isEqualTo(EXPECTED);
    }

    @Test
    void fortranInCapitalsAsWindowsSavesIt() {
        UnaryOperator<String> saved =
                text -> "\uFEFF" + text.replace("  ", "\t").replace("\n", "\r\n");
        assertThat(Translated.of(
                                directory,
                                saved.apply(Samples.BOX),
                                "fields.f90",
                                saved.apply(IN_FORTRAN.toUpperCase(Locale.ROOT)),
                                "main.f90",
                                saved.apply(FORTRAN_MAIN.toLowerCase(Locale.ROOT)))
                        .output())
                .isEqualTo(EXPECTED);
    }

    @Test
    void cAsWindowsSavesIt() {
        String clean = Translated.of(directory, Samples.BOX, "model.c", IN_C).text();
        assertThat(Translated.of(directory, Samples.BOX, "model.c", "\uFEFF" + IN_C.replace("\n", "\r\n"))
                        .text())
                .isEqualTo(clean);
    }

    @Test
    void nonBreakingSpacesHideNoField() {
        String clean =
                Translated.of(directory, Samples.BOX, "fields.f90", IN_FORTRAN).text();
        assertThat(Translated.of(
                                directory,
                                Samples.BOX.replace(' ', '\u00a0'),
                                "fields.f90",
                                IN_FORTRAN.replace(' ', '\u00a0'))
                        .text()
                        .replace(Encoding.encode("\u00a0"), " "))
                .isEqualTo(clean);
    }

    @Test
    void accentsInCommentsAndBlanksInStringsAreLeftAlone() {
        String kept = "print *, '1\u00a0km' ! \u00c5land has t(:, :, 1)";
        String source = "program p\nreal, CELL, 3D :: t\n" + kept + "\nend\n";
        assertThat(Translated.of(directory, Samples.BOX, "p.f90", source).text())
                .contains(Encoding.encode(kept));
    }

    /** The forms of the AIMES paper's gradient: capitals, offsets from a list, coordinates as subscripts, two ranges. */
    @Test
    void aRhombusInTheMannerOfNicam() {
        String rhombus = """
                version = 1
                [dimensions]
                g = { size = 25 }
                [locations]
                CELL = { dimensions = ["g"], names = ["cell", "cells"] }
                [shapes]
                1D = []
                [operators.CELL]
                around = { g = [0, 1, "row + 1", "row", -1, "-row - 1", "-row"] }
                """;
        String source = """
                integer, parameter :: row = 5, first = 7, last = 19
                integer, CELL, 1D :: height, slope(2)
                integer :: weight(25, 0:6) = 1, d
                ALLOC height, slope
                FOREACH cell IN grid
                  height(cell) = cell%g
                END FOREACH
                FOREACH cell in grid | g{first..last}
                  do d = 1, 2
                    slope(cell, d) = d * REDUCE(+, N={0..6},
                      weight(cell%g, N) * height(cell%around(N)))
                  enddo
                END FOREACH
                FOREACH cell in GRID%cells | g{1..first-1 , last+1 .. 25}
                  slope(cell, 2) = -1
                END FOREACH
                print '(*(i0, 1x))', slope(6, 2), slope(7, 2), slope(19, 1), slope(20, 2)
                end
                """;
        assertThat(Translated.of(directory, rhombus, "rhombus.f90", "program rhombus\n" + source)
                        .output())
                .isEqualTo("-1 98 133 -1");
    }

    @Test
    void tables() {
        String ring = """
                #include <stdio.h>
                int CELL 2D sides[2];
                int EDGE 2D owners;
                int CELL 3D t, sum;
                int main(void) {
                    ALLOC sides, owners, t, sum;
                    foreach c in grid / k * n{0..1} sides[c][c.n] = (c.cell + c.n) % 5;
                    foreach e in grid / k owners[e] = 4 - e.edge;
                    foreach c in grid t[c] = 10 * c.cell + c.k;
                    foreach c in grid sum[c] = REDUCE(+, n={0..1}, t[c.side(n).owner()]);
                    printf("%d %d\\n", sum[0][0], sum[4][1]);
                }
                """;
        assertThat(Translated.of(directory, Samples.RING, "ring.c", ring).output())
                .isEqualTo("70 42");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out[AT(c.y, c.x)] = 1;",
                "long i = c.y * m->n + c.x; out[i] = 1;",
                "for (int n = 0; n < 3; n++) out[(c.y * NX + c.x) * 3 + n] = 1;"
            })
    void flatArrays(String body) {
        String source =
                "#define AT(j, i) ((j) * NX + (i))\nstruct m { int n; };\nvoid f(float *out, struct m *m) { foreach c in grid / k { %s } }"
                        .formatted(body);
        assertThat(Translated.of(directory, Samples.BOX, "flat.c", source).text())
                .contains("#pragma omp parallel for");
    }

    @Test
    void fortranHabits() {
        String source = """
                type state
                  integer, CELL, 2D :: h
                  integer :: nx = 7
                end type
                type(state) :: s(2)
                integer :: ny = 9, old = 1, new = 2
                if (.not. allocated(s(1)%h)) then
                  ALLOC s(1)%h, s(2)%h
                end if
                s(old)%h(3, 1) = NX
                foreach c in grid / k
                  s(new)%h(c) = s(old)%h(c%east)
                end foreach
                !$ print '(*(i0, :, 1x))', s(new)%h(2, 1), s(1)%nx, ny
                end
                """;
        String transposed = Samples.BOX.replace("[\"y\", \"x\", \"k\"]", "[\"x\", \"y\", \"k\"]");
        assertThat(Translated.of(directory, transposed, "habits.f90", source).output())
                .isEqualTo("6 7 9");
    }

    @Test
    void hostCodeNeedsNoTranslation() {
        String host =
                "int foreach, CELL, grid[3];\n/* foreach c in grid */ int ALLOC(int in) { return grid[in] * foreach; }\n";
        assertThat(Translated.of(directory, Samples.BOX, "host.c", host).text()).isEmpty();
    }

    @Test
    void openAcc() {
        String text = Translated.of(directory, Samples.BOX.replace("openmp", "openacc"), "model.c", """
                        float CELL 2D a;
                        float sum(float (*out)[NX]) {
                            float total = 0;
                            ALLOC a;
                            foreach c in grid / k { out[c] = a[c]; total += a[c]; }
                            DEALLOC a;
                            return total;
                        }
                        """)
                .text();
        assertThat(text.lines().map(String::strip).filter(line -> line.startsWith("#pragma")))
                .containsExactly(
                        "#pragma acc enter data copyin(a[0:POINTS_CELL_2D])",
                        "#pragma acc parallel loop collapse(2) reduction(+ : total) present(a[0:POINTS_CELL_2D]) copy(out[0:NY])",
                        "#pragma acc exit data delete(a[0:POINTS_CELL_2D])");
    }
}
