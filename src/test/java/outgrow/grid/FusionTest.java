package outgrow.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FusionTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            a[c] = 1;           @ b[c] = a[c];                 @ merges with the loop before
            a[c] = 1;           @ b[c] = a[c.east()];          @ shares the loop over y
            a[c] = 1;           @ b[c] = a[c.north()];         @ shares the loop over y, 1 behind the first
            b[c] = a[c.north()]; @ a[c] = 1;                   @ shares the loop over y
            a[c] = 1;           @ b[c] = 2;                    @ merges with the loop before, but shares no field
            a[c] = 1;           @ b[c] = a[0][c.x];            @ cannot join: 'a[0][c.x]' at .* depends on 'a[c]' at .*, at an unknown distance along y
            s += a[c];          @ a[c] /= s;                   @ cannot join: .* which is complete only after the loop
            s += a[c];          @ a[c] = SCALED;               @ cannot join: .* which is complete only after the loop
            a[c] = 1;           @ b[c] = outside(a[c]);        @ cannot join: model.2 calls 'outside', whose source is not at hand
            a[c] = 1;           @ b[c] = square(sqrtf(a[c]));  @ merges with the loop before
            a[c] = 1;           @ b[c] = given[c.north()];     @ shares the loop over y, 1 behind the first, but shares no field
            p[c] = a[c];        @ a[c] = named[c];             @ cannot join: 'named[c]' at .* may be the same memory as 'p[c]' .*
            p[c] = a[c];        @ a[c] = q[c];                 @ cannot join: 'q[c]' at .* may be the same memory as 'p[c]' .*
            """)
    void verdicts(String first, String second, String verdict) {
        String source = """
                #define SCALED (2 * s)
                float CELL 2D a, b;
                float outside(float); typedef float (*plane)[NX];
                static float square(float x) { return x * x; }
                void model(float s, float (*p)[NX], float (*q)[NX], plane named, float CELL 2D given) {
                    foreach c in grid / k { %s }
                    foreach c in grid / k { %s }
                }
                """.formatted(first, second);
        assertThat(Translated.of(directory, Samples.BOX, "model.c", source)
                        .translator()
                        .fusionReport()
                        .lines())
                .anyMatch(line -> line.matches("  model.2  " + verdict.replace("[", "\\[")));
    }

    private static final String FIELDS =
            "extern int CELL 2D a, b;\nvoid fill(int CELL 2D out, short value);\nvoid pull(void);\n";

    private static final String MAIN = """
            #include <stdio.h>
            #include "fields.h"
            int CELL 2D a, b;
            int main(void) {
                int large = 65536 + 7;
                ALLOC a, b;
                fill(a, large);
                pull();
                printf("%d %d\\n", b[0][0], b[3][0]);
            }
            """;

    private Translated withKernels(String declarations, String term) {
        return Translated.of(directory, Samples.BOX, "main.c", MAIN, "fields.h", FIELDS, "kernels.c", """
                #include "fields.h"
                %s
                void fill(int CELL 2D out, short value) { foreach c in grid / k out[c] = value; }
                void pull(void) { foreach c in grid / k b[c] = a[c.north()] + %s; }
                """.formatted(
                        declarations, term));
    }

    @Test
    void acrossFilesWithConvertedArguments() {
        Translated translated = withKernels("", "1");
        assertThat(translated.translator().fusionReport()).contains("applied: [[\"fill\", \"pull\"]]");
        assertThat(translated.output()).isEqualTo("8 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            static int one = 1; @ one   @ 'one' at .*kernels.c:4:\\d+ is not declared at the call
            int large = 1;      @ large @ 'large' at .* means something else at the call
            """)
    void notWhereANameWouldChangeItsMeaning(String declaration, String term, String reason) {
        Translated translated = withKernels(declaration, term);
        assertThat(translated.translator().fusionReport())
                .containsPattern("main.c:8:5: this call is not inlined: " + reason);
        assertThat(translated.output()).isEqualTo("8 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            foreach c in grid / k a[c] = TWICE;                      @ 'dt' at .* means something else at the call
            sum(); foreach c in grid / k a[c] = dt;                  @ sums up a variable that is also its argument
            `foreach c in grid / k {~#ifdef DAMP~a[c] = 1;~#endif~}` @ has lines of the preprocessor
            """)
    void notWhereAnArgumentOrAMacroWould(String body, String reason) {
        String source = """
                #define TWICE (2 * dt)
                float CELL 2D a; float dt, total;
                void sum(void) { foreach c in grid / k total += a[c]; }
                void step(float dt) { %s }
                void model(void) { step(total); sum(); }
                """.formatted(body.replace('~', '\n'));
        assertThat(Translated.of(directory, Samples.BOX, "model.c", source)
                        .translator()
                        .fusionReport())
                .containsPattern("this call is not inlined: .*" + reason);
    }

    @Test
    void fortransKindsAndFunctions() {
        String source = """
                module m
                integer, parameter :: wp = 8
                real(wp), CELL, 2D :: a, b
                contains
                subroutine tenth; foreach c in grid / k; a(c) = 0.1_wp; end foreach; end subroutine
                real function f(o); real(wp) :: o; o = 5; f = 1; end function
                subroutine model
                integer, parameter :: wp = 4
                call tenth
                foreach c in grid / k; a(c) = f(b(c)); end foreach
                foreach c in grid / k; a(c) = b(c%north); end foreach
                end subroutine
                end module
                """;
        assertThat(Translated.of(directory, Samples.BOX, "m.f90", source)
                        .translator()
                        .fusionReport())
                .containsPattern("'wp' at .* means something else at the call")
                .contains("model.2  shares the loop over y, 1 behind the first");
    }

    @Test
    void onlyThoseChosen() {
        String source = "float CELL 2D a;\nvoid m(void) {" + "foreach c in grid / k a[c]++;".repeat(4) + "}";
        Translated translated =
                Translated.of(directory, Samples.BOX.replace("\"all\"", "[[\"m.2\", \"m.3\"]]"), "model.c", source);
        assertThat(translated.translator().fusionReport())
                .contains("legal:   [[\"m.1\", \"m.2\", \"m.3\", \"m.4\"]]", "applied: [[\"m.2\", \"m.3\"]]");
        assertThat(translated.text().lines().filter(line -> line.contains("omp parallel for")))
                .hasSize(3);
    }
}
