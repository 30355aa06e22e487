package outgrow.ad.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Shell;

class AdProfileCommandTest {
    private static final String KERNELS = """
#include <cmath>
#include <vector>
struct Mesh { std::vector<double> x; double &at(int i) { return x[i]; } };
void waist(const double *x, double *y) {
    double sum = x[0] + x[1] + x[2], product = x[1] * x[2] * x[3];
    for (int i = 0; i < 5; i++) y[i] = std::sin(sum * i) * std::cos(product + i);
}
void trumpet(double t, double *y) { y[0] = t * t; y[1] = std::exp(t); y[2] = 1 / t; y[3] = 0; }
void stencil(int n, const double *u, double *next) {
    for (int i = 0; i < n; i++) {
        double left = 0, right = 0;
        if (i > 0) left = u[i - 1];
        if (i == n - 1) right = 0; else right = u[i + 1];
        next[i] = u[i] * (left - 2 * u[i] + right) * (left + right) * (left - right);
    }
}
void gather(Mesh &mesh, const int *nodes, double *out) { out[0] = mesh.at(nodes[0]); out[1] = mesh.at(nodes[1]) * mesh.at(nodes[1]); }
void scratch(int n, const double *a, const double *b, double *y) {
    double work[100];
    for (int i = 0; i < n; i++) work[i] = a[i] * b[i];
    y[0] = work[0] * work[1];
    y[1] = work[2] * work[3];
}
double largest(double a, double b, double c) { return std::max(std::max(a, b * b), c); }
double total(int n, const double *x) { double s = 0; for (int i = 0; i < n; i++) s += x[i] * x[i]; return s; }
double four(double (&x)[4]) { double s = 1; for (double v : x) s *= v; return s; }
int counts(int n) { return n + 1; }
""";

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory);
        shell.write("kernels.cpp", KERNELS);
    }

    private String profile(Object... words) {
        return shell.outgrow("ad", "profile", List.of(words)).expectSuccess();
    }

    private static List<String> listed(JsonObject report, String list, String... fields) {
        return report.getAsJsonArray(list).asList().stream()
                .map(row -> Stream.of(fields)
                        .map(field -> row.getAsJsonObject().get(field).getAsString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void findsEachShape() {
        JsonObject report = JsonParser.parseString(profile("--format", "json", "kernels.cpp"))
                .getAsJsonObject();
        assertThat(listed(report, "functions", "name", "inputs", "outputs", "cut", "mode"))
                .containsExactly(
                        "waist 4 5 2 mixed",
                        "trumpet 1 3 1 forward",
                        "stencil 3 1 1 reverse",
                        "gather 2 2 2 forward",
                        "scratch 6 3 3 reverse",
                        "largest 3 1 1 reverse",
                        "total 1 1 1 reverse",
                        "four 4 1 1 reverse");
        assertThat(listed(report, "advice", "function", "kind"))
                .contains(
                        "waist mixed",
                        "trumpet forward",
                        "stencil reverse",
                        "stencil preaccumulate",
                        "stencil split borders");
        assertThat(listed(report, "advice", "saving").stream()
                        .map(Double::valueOf)
                        .toList()
                        .reversed())
                .isSorted();
        assertThat(profile("kernels.cpp")).contains("2 values (sum, product)", "At kernels.cpp:12, kernels.cpp:13");
    }

    @Test
    void drawsAGraph() {
        assertThat(profile("--format", "tgf", "--function", "gather", "kernels.cpp")
                        .replace(" kernels.cpp:17 gather", "")
                        .replaceAll("input \\w+", "input"))
                .isEqualTo(
                        "1 input (cut)\n2 input (cut)\n3 operation *\n4 output out\n5 output out\n#\n2 3\n1 4\n3 5\n");
        assertThat(profile("--format", "dot", "--function", "waist", "kernels.cpp"))
                .startsWith("digraph \"waist\" {")
                .containsPattern("label=\"sum \\(line 5\\)\".*fillcolor=gold");
    }

    @Test
    void findsTheExamplesCutThroughItsCallees() {
        assertThat(profile("--function", "heat", Shell.ROOT.resolve("examples/ad/column.cpp")))
                .containsPattern("heat +48 +48 +\\d+ +2 ")
                .containsPattern("saving:\n.*heat: mixed");
    }

    @Test
    void explainsMistakes() {
        shell.write("broken.cpp", "int x = ;");
        assertThat(shell.outgrow("ad", "profile", "broken.cpp").err())
                .contains("broken.cpp does not compile", "broken.cpp:1:9");
        assertThat(shell.outgrow("ad", "profile", "--function", "wast", "kernels.cpp")
                        .err())
                .contains("Did you mean 'waist'?");
    }
}
