package outgrow.ad.lint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

class LintCommandTest {
    private static final String ALIAS = "typedef double scalar;\n";

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory);
    }

    private Outcome lint(Object... words) {
        return shell.outgrow("ad", "lint", "--type", "scalar", List.of(words));
    }

    private String read(String name) throws IOException {
        return Files.readString(shell.directory().resolve(name), ISO_8859_1);
    }

    @Test
    void editsKeepEncodingAndLineEndsAndTheDiffIsTheSameChange() throws IOException {
        String start = "\u00ef\u00bb\u00bf// Gr\u00f6\u00dfe\r\n";
        String before = start
                + "typedef double scalar;\r\nint f(scalar x) {\r\n\treturn (int) /* \u00e9 */ (x * (long)x) + !x;\r\n}";
        for (String name : List.of("a b.cpp", "patched/a b.cpp")) {
            Files.writeString(shell.write(name, ""), before, ISO_8859_1);
        }
        shell.run(
                        "bash",
                        "-c",
                        "\"$@\" > change.patch && patch --binary -p1 -d patched < change.patch",
                        "-",
                        Shell.OUTGROW,
                        "ad",
                        "lint",
                        "--type",
                        "scalar",
                        "--diff",
                        "a b.cpp")
                .expectSuccess();
        assertThat(read("a b.cpp")).isEqualTo(before);
        lint("--fix", "a b.cpp").expectSuccess();
        assertThat(read("a b.cpp"))
                .isEqualTo(read("patched/a b.cpp"))
                .isEqualTo(
                        start + "#include \"outgrow_ad.h\"\r\ntypedef double scalar;\r\nint f(scalar x) {\r\n"
                                + "\treturn outgrow::ad::cast<int> /* \u00e9 */ (x * outgrow::ad::cast<long>(x)) + (x == 0);\r\n}");
    }

    @Test
    void aProjectIsMendedAcrossItsFilesAndAHeadersFindingComesOnce() throws IOException {
        shell.write(
                "include/model.h",
                "#ifndef MODEL_H\n#define MODEL_H\nnamespace sea { typedef double scalar; }\ndouble twice(double);\ninline int cell(sea::scalar x) { return (int)x; }\n#endif\n");
        shell.write(
                "src/a.cpp",
                "#include <model.h>\nusing sea::scalar;\nscalar f(scalar x) { return twice(x) * SCALE; }\n");
        shell.write("src/b.cpp", "#include \"../include/model.h\"\ndouble twice(double v) { return 2 * v; }\n");
        shell.write("build/compile_commands.json", "\ufeff" + """
[{"directory": "%1$s/build", "file": "../src/a.cpp", "command": "g++ -I../include -DSCALE=\\"(1 + 2)\\" -fno-such-flag -Werror -o a.o -c ../src/a.cpp"},
 {"directory": "%1$s", "file": "src/b.cpp", "arguments": ["ccache", "c++", "-c", "src/b.cpp"]},
 {"directory": "%1$s", "file": "other.f90", "command": "gfortran -c other.f90"}]
""".formatted(shell.directory()));
        JsonArray results = JsonParser.parseString(
                        lint("--format", "sarif", "-p", "build").out())
                .getAsJsonObject()
                .getAsJsonArray("runs")
                .get(0)
                .getAsJsonObject()
                .getAsJsonArray("results");
        assertThat(results.asList())
                .map(result -> result.getAsJsonObject().get("ruleId").getAsString())
                .containsExactly("ad-cast", "ad-passive");
        assertThat(results.get(0).toString())
                .contains("\"uri\":\"include/model.h\"", "\"startLine\":5", "\"startColumn\":41");
        assertThat(lint("-p", "build", "src/a.cpp").out())
                .contains("none of these sources defines the function [ad-library]");
        lint("--fix", "build/compile_commands.json").expectSuccess();
        assertThat(read("include/model.h"))
                .contains("#define MODEL_H\n#include \"outgrow_ad.h\"\n", "sea::scalar twice(sea::scalar);");
        assertThat(read("src/b.cpp")).contains("sea::scalar twice(sea::scalar v)");
    }

    @Test
    void whatWouldLoseADerivativeOrIsInAMacroIsOnlyReported() throws IOException {
        String text = ALIAS + """
#include <mpi.h>
#define CHECK(v) if (!(v)) return 1
#define CELL ((int)x)
extern "C" double bessel(double);
extern "C" void solve(double *);
double sum(int count, ...);
union Bits { scalar number; long raw; };
int f(scalar x, scalar *field) {
    CHECK(x);
    MPI_Send(field, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    double side[1] = {x};
    solve(side);
    float small = x;
    Bits bits;
    bits.number = bessel(x) + sum(1, x);
    int quiet = (int)x; // NOLINT(ad-cast)
    // NOLINTNEXTLINE(ad-*)
    if (x) return 0;
    return CELL + bits.raw + *(char *)field + (sizeof(scalar) == 8);
}
""";
        shell.write("hard.cpp", text);
        Outcome outcome = lint("--fix", "hard.cpp", "-DOMPI_SKIP_MPICXX");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(read("hard.cpp")).isEqualTo(text);
        assertThat(Pattern.compile("hard.cpp:(\\d+):.*\\[ad-(.*)]")
                        .matcher(outcome.out())
                        .results()
                        .map(each -> each.group(1) + " " + each.group(2)))
                .containsExactly(
                        "8 union",
                        "10 bool",
                        "11 mpi",
                        "12 passive",
                        "14 passive",
                        "16 library",
                        "16 variadic",
                        "20 cast",
                        "20 cast",
                        "20 memory");
        assertThat(outcome.out())
                .contains("It is in a macro", "seems to be read as another", "It also goes to 'solve'")
                .doesNotContain("--fix does");
    }

    @Test
    void noFixChangesWhatTheProgramComputes() throws IOException {
        String text = ALIAS + """
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
struct P { scalar x, y, z; };
struct V { union { struct { scalar x, y; }; scalar v[2]; }; };
struct A { scalar v; A(scalar x) : v(std::log(x)) {} static scalar log(scalar) { return 2; } };
template <class T> T clip(T a) { double t = a; return t; }
scalar f(std::array<scalar, 3> a, scalar *b, P p, P q) {
    memcpy(b, a.data(), sizeof a);
    memcpy(b, &p.x, sizeof(P));
    memcpy(&q, &p, 3 * sizeof(scalar));
    memset(b, 0, 4 * sizeof(float));
    std::complex<double> z(*b, 1);
    scalar exp = std::exp(*b);
    return clip(exp) + clip(2.0) + std::max<double>(exp, 1);
}
""";
        shell.write("subtle.cpp", text);
        assertThat(Pattern.compile("subtle.cpp:(\\d+):\\d+: warning")
                        .matcher(lint("--fix", "subtle.cpp").out())
                        .results()
                        .map(each -> Integer.valueOf(each.group(1))))
                .containsExactly(7, 8, 9, 11, 12, 13, 14, 15, 16, 17);
        assertThat(read("subtle.cpp")).isEqualTo(text);
    }

    @Test
    void noFileChangesUnlessAllCan() throws IOException {
        String text = ALIAS + "bool f(scalar x) { return x; }\n";
        shell.write("a.cpp", text);
        shell.write("b.cpp", text).toFile().setReadOnly();
        shell.write("c.cpp", ALIAS + "struct outgrow {};\nint f(scalar x) { return (int)x; }\n");
        assertThat(lint("--fix", "a.cpp", "b.cpp").err()).contains("b.cpp is read-only, so no file was changed");
        assertThat(lint("--fix", "a.cpp", "c.cpp").err()).contains("c.cpp would not compile after the edits");
        assertThat(read("a.cpp")).isEqualTo(text);
        assertThat(shell.directory().toFile().list()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "--type scalar broken.cpp | broken.cpp:2:9: error",
                "--type scaler good.cpp | Did you mean 'scalar'?",
                "--type index good.cpp | index is int, and not a floating-point type",
                "--type scalar gone.cpp | cannot read gone.cpp",
                "--type scalar -p stale.json | stale.json is stale: it lists",
                "--type scalar -p moved.json | moved.json may be stale",
                "--type scalar -p moved.json good.cpp | does not list good.cpp",
                "--type scalar -p cut.json | not JSON at line 1",
                "--type scalar -p . | cannot read ./compile_commands.json",
                "--type scalar --fixx good.cpp | unknown option '--fixx'",
                "--type scalar | no input files"
            })
    void badInputGetsAClearMessage(String words, String complaint) {
        shell.write("good.cpp", ALIAS + "typedef int index;\n");
        shell.write("broken.cpp", ALIAS + "int x = ;\n");
        shell.write("needs.cpp", "#include <moved.h>\n");
        shell.write(
                "stale.json", "[{'directory': '.', 'file': 'gone.cpp', 'command': 'c++ gone.cpp'}]".replace('\'', '"'));
        shell.write(
                "moved.json",
                "[{'directory': '.', 'file': 'needs.cpp', 'command': 'c++ -Iold needs.cpp'}]".replace('\'', '"'));
        shell.write("cut.json", "[{\"directory\": ");
        Outcome outcome = shell.outgrow("ad", "lint", List.of(words.split(" ")));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(complaint);
    }

    @Test
    void anAliasIsIntroducedWhereDoubleIsTheProjectsOwn() throws IOException {
        shell.write("src/m.h", "#pragma once\nextern \"C\" double bessel(double);\ndouble area(double r);\n");
        shell.write("src/m.cpp", """
#include "m.h"
// a double in a comment
long double wide; const char *word = "double"; int big = 1'000; double/**/next;
double clock; // NOLINT(ad-alias)
double area(double r) { return (int)r * sizeof(double); }
""");
        assertThat(shell.outgrow("ad", "lint", "--type", "double", "src/m.cpp").out())
                .contains("src/m.cpp:5:32: warning: 'r' is cast to 'int'");
        assertThat(shell.outgrow("ad", "alias", "--type", "area", "src/m.cpp").err())
                .contains("'area' already means something at src/m.cpp:5");
        for (int run = 0; run < 2; run++) {
            shell.outgrow("ad", "alias", "--type", "real", "src/m.cpp").expectSuccess();
            assertThat(read("src/m.h"))
                    .isEqualTo(
                            "#pragma once\n#include \"../real.h\"\nextern \"C\" double bessel(double);\nreal area(real r);\n");
            assertThat(read("src/m.cpp")).isEqualTo("""
#include "m.h"
#include "../real.h"
// a double in a comment
long double wide; const char *word = "double"; int big = 1'000; real/**/next;
double clock; // NOLINT(ad-alias)
real area(real r) { return (int)r * sizeof(real); }
""");
        }
        assertThat(read("real.h")).contains("typedef double real;");
    }
}
