package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.diagnostics.Failure;
import outgrow.testing.Shell;

/** Each is named with its file, its line and a remedy. */
class MistakesTest {
    @TempDir
    Path directory;

    private void assertRefused(String configuration, String name, String source, String place, String message) {
        assertThatThrownBy(() -> {
                    Translated translated = Translated.of(directory, configuration, name, source);
                    translated.translator().requireAllNames();
                    assertThat(translated.text()).isNotEmpty();
                })
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(directory.resolve(place) + ":")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            foreach c in grid t[c] = a[c.eats()];                      @ Did you mean 'east'?
            foreach c in grid t[c] = flux[c];                          @ Get there with one of: north_edge()
            foreach c in grid t[c] = t[c.east()];                      @ drop the dimension (grid / x)
            foreach c in grid a[c] = t[c];                             @ must differ along k
            foreach c in grid / k a[c] = t[c];                         @ needs the coordinate k
            foreach c in grid / k a[c] = b[c.north().north()];         @ reaches y = NY + 1, but 'b' goes from -1 to NY
            foreach c in grid / k | y{-2..0} a[c] = 0;                 @ reaches y = -2
            foreach c in grid / k a[c] = b[c.around(3)];               @ They count from 0 to 2
            foreach c in grid / k a[c] = b[c.east(1)];                 @ takes no argument
            foreach c in grid / k s = a[c];                            @ all points share 's'
            foreach c in grid / k { s += 1; a[c] = s; }                @ all points share 's'
            foreach c in grid / k s = s * 2 + a[c];                    @ all points share 's'
            foreach c in grid / k p[0] = a[c];                         @ several points may write the same element of 'p'
            foreach c in grid / k p[c.x] = a[c];                       @ must differ along y
            foreach c in grid / k p[(int)a[c] + c.x + c.y] = 1;        @ several points may write
            foreach c in grid / k *(p + 1) = a[c];                     @ cannot tell what this assigns
            foreach c in grid / k { if (a[c] > 0) break; }             @ would leave the foreach
            foreach c in grid / k a[c] = peek();                       @ touches what another point writes to 'a'
            foreach c in grid / k set(p + 1, a[c]);                    @ several points may write the same element of 'p'
            foreach c in grid / k set(&a[c], 1);                       @ would expose its layout
            foreach c in grid / k ADD(s, a[c]);                        @ the macro 'ADD' assigns
            foreach c in grid / k { static int n; a[c] = n++; }        @ Leave out 'static'
            foreach c in grid / k for (int n = 0; n < 3; n++) a[c.around(n)] = 1; @ must differ along
            foreach c in grid / k for (int n = 0; n < 2; n++) a[c.y][c.x + n] = 1; @ must differ along x
            float CELL 2D q[2]; float CELL 2D q[5];                    @ is declared differently
            foreach c in grid / k a[c] = c;                            @ such as c.y
            foreach c in grid / k { foreach e in grid flux[e] = 0; }   @ lies in another foreach
            foreach q in grid t[q] = 0;                                @ no location has the name 'q'
            foreach c in grid / z t[c] = 0;                            @ no dimension 'z'
            foreach c in grid | k{0:2} t[c] = 0;                       @ Write {first..last}
            foreach c in grid | k t[c] = 0;                            @ needs a range
            foreach c on grid t[c] = 0;                                @ expected 'in grid'
            foreach c in grid t[c] = REDUCE(+, n={0..s}, 1);           @ the bound 's' of REDUCE
            foreach c in grid t[c] = REDUCE(+, n={0..2000000000}, 1);  @ 1 to 64 terms
            foreach c in grid t[c] = REDUCE(-, n={0..1}, 1);           @ takes +, *, min or max
            p = a;                                                     @ would expose its layout
            p = &a[0][0];                                              @ would expose its layout
            s = t[0][0];                                               @ has 2 subscripts
            use(t);                                                    @ Give both the same location, shape and components
            use(p);                                                    @ 'p' is not a field
            ALLOC s;                                                   @ 's' is not a field
            SWAP a, flux;                                              @ Give both the same location
            float CEL 3D x;                                            @ Did you mean 'CELL'?
            float CELL 4D x;                                           @ '4D' is neither a location nor a shape
            float CELL 2D *x;                                          @ cannot be a pointer
            `#define A(j, i) a[j][i]`                                  @ a macro cannot use the field 'a'
            """)
    void inC(String statement, String message) {
        String source = """
                #define ADD(sum, term) sum += term
                float CELL 2D a, b; float CELL 3D t; float EDGE 2D flux; void use(float CELL 2D);
                float peek(void) { return a[0][0]; } void set(float *to, float x) { *to = x; } void model(float s, float *p) {
                %s
                }
                """.formatted(statement);
        assertRefused(Samples.BOX, "model.c", source, "model.c:4", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            foreach c in grid; t(c) = t(c%east); end foreach                           @ drop the dimension (grid / x)
            foreach c in grid; t(c) = t(c%above); end foreach                          @ drop the dimension (grid / k)
            foreach c in grid; t(c) = s; s = 1; end foreach                            @ may still hold what another point
            foreach c in grid; if (t(c) > 0) s = 1; t(c) = s; end foreach              @ may still hold what another point
            foreach c in grid; if (t(c) > 0) then; s = 1; endif; t(c) = s; end foreach @ may still hold what another point
            foreach c in grid; if (t(c) > 0) s = 1; end foreach                        @ whose value is lost
            foreach c in grid; s = 1; t(c) = s; end foreach; print *, s                @ whose value is lost
            foreach c in grid; s = 1; t(c) = s; end foreach; s = s + 1                 @ whose value is lost
            foreach c in grid; s = 1; t(c) = s; end foreach; call add(global, s)       @ whose value is lost
            foreach c in grid; call add(s, t(c)); end foreach                          @ may still hold what another point
            foreach c in grid; call clear(work); end foreach                           @ declare it in the body
            foreach c in grid; call clear(t(c)); end foreach                           @ would expose its layout
            foreach c in grid; s = 1; t(c) = twice(); end foreach                      @ this call uses 's'
            common /b/ s; foreach c in grid; s = 1; t(c) = s; end foreach              @ all points share 's'
            dimension w(9); foreach c in grid / k / y; w(c%x + 1) = w(c%x); end foreach @ touches what another point writes
            foreach c in grid; global = 1; t(c) = global; end foreach                  @ all points share 'global'
            foreach c in grid; work(1) = t(c); end foreach                             @ declare it in the body
            foreach c in grid; if (t(c) > 0) cycle; end foreach                        @ would leave the foreach
            foreach c in grid; t(c) = typo(c); end foreach                             @ 'typo' is not declared as a field
            foreach c in grid; t(c) = 0                                                @ Add a line: end foreach
            end foreach                                                                @ this ends no foreach
            t = 0                                                                      @ would expose its layout
            work = t(1, 1, :)                                                          @ would expose its layout
            if (s > 0) ALLOC t                                                         @ must be a statement of its own
            real, CELLS, 3D :: x                                                       @ Did you mean 'CELL'?
            """)
    void inFortran(String statements, String message) {
        String source = """
                module m
                real, CELL, 3D :: t; real :: global
                contains; subroutine model; real :: s, work(3)
                %s
                contains; real function twice(); twice = 2 * s; end function; end subroutine
                subroutine add(total, term); total = total + term; end subroutine
                subroutine clear(v); real :: v(3); v = 0; end subroutine
                end module
                """.formatted(statements);
        assertRefused(Samples.BOX, "model.f90", source, "model.f90:4", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            version = 1            @ version = 2                         @ 2  @ is newer than this Outgrow
            version = 1            @ ``                                  @ 1  @ Add it, for example: version = 1
            "openmp"               @ openmp                              @ 3  @ with text in quotes
            "openmp"               @ "open_mp"                           @ 3  @ Did you mean 'openmp'?
            timers = false         @ timers = "no"                       @ 4  @ must be true or false
            size = 3               @ size = 0                            @ 12 @ not a positive whole number
            halo = 1               @ hallo = 1                           @ 13 @ Did you mean 'halo'?
            periodic = true        @ periodic = true, halo = 1           @ 14 @ Remove the halo
            COLUMN = ["k"]         @ COLUMN = ["z"]                      @ 19 @ unknown dimension 'z'
            [operators.CELL]       @ [operators.CELLS]                   @ 25 @ Did you mean 'CELL'?
            east = { x = 1 }       @ X = { x = 1 }                       @ 26 @ the name 'X' is taken
            y = 0 }                @ y = [0] }                           @ 29 @ differ in length
            order = ["y", "x", "k"] @ order = ["y", "x"]                 @ 35 @ List all of: k, y, x
            together = []          @ together = [["a", "t"]]             @ 38 @ does not fit in a structure
            together = []          @ together = [["a", "bb"]]            @ 38 @ Did you mean 'b'?
            block = { x = 4 }      @ block = { x = -4 }                  @ 42 @ Give a number from 1
            simd = true            @ smid = true                         @ 43 @ Did you mean 'simd'?
            fuse = "all"           @ fuse = [["model.1", "modle.2"]]     @ 44 @ Did you mean 'model.2'?
            fuse = "all"           @ fuse = [["model.2", "model.1"]]     @ 44 @ never follow each other
            fuse = "all"           @ fuse = [["model.1", "model.2"]]     @ 44 @ which is complete only after the loop
            """)
    void inTheConfiguration(String right, String wrong, int line, String message) {
        String source = """
                float CELL 2D a, b; float CELL 3D t;
                void model(float s) { foreach c in grid s += t[c]; foreach c in grid t[c] = s; }
                """;
        assertRefused(Samples.BOX.replace(right, wrong), "model.c", source, "grid.toml:" + line, message);
    }

    @Test
    void writingThroughATable() {
        String source =
                "int CELL 2D sides[2]; int EDGE 3D f;\nvoid model(void) { foreach c in grid f[c.side(0)] += 1; }";
        assertRefused(Samples.RING, "ring.c", source, "ring.c:2", "loop over the points that are written and gather");
    }

    @Test
    void aLocalThatHidesASize() {
        String source = "int n; float CELL 2D a;\nvoid model(void) { for (int n = 0; n < 2; n++) a[n][0] = 1; }";
        assertRefused(
                Samples.BOX.replace("\"NX\"", "\"n\""),
                "model.c",
                source,
                "model.c:2",
                "hides the one that the grid needs");
    }

    @Test
    void aGlobalThatADeviceCannotSee() {
        String source =
                "float CELL 3D t; int n; float f(void) { return n; }\nvoid model(void) { foreach c in grid t[c] = f(); }";
        assertRefused(Samples.BOX.replace("openmp", "offload"), "model.c", source, "model.c:2", "this call uses 'n'");
    }

    @Test
    void aFieldInAnIncludeFile() {
        Shell.in(directory).write("show.inc", "! t\nprint *, t(1, 2, 3)\n");
        assertRefused(
                Samples.BOX,
                "model.f90",
                "real, CELL, 3D :: t\ninclude 'show.inc'\nend",
                "show.inc:2",
                "an include file cannot use the field 't'");
    }

    @Test
    void twoVersionsOfAModule() {
        List.of("one.f90", "other.f90")
                .forEach(name -> Shell.in(directory).write(name, "module m\nreal, CELL, 3D :: t\nend"));
        assertRefused(Samples.BOX, "model.f90", "use m\nend", "model.f90:1", "Name the right one with --grid-with");
    }

    @Test
    void fixedForm() {
        assertRefused(
                Samples.BOX,
                "old.f",
                "      subroutine s\n      foreach c in grid\n",
                "old.f:2",
                "Move this code to a .f90 file");
    }
}
