package outgrow.typecheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

class TypeChecksTest {
    private static final Path C = Shell.ROOT.resolve("src/test/c/types");
    private static final Pattern MARK = Pattern.compile("(?://|!) (type|extent|signature): (.*)");
    private static final Pattern FINDING =
            Pattern.compile("(?m)^outgrow: warning: .*?:(\\d+): (.*) \\[(type|extent|signature)(, rank \\d+)?]$");

    private static final String WRONG = """
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    double heat[4] = {0};
    for (int step = 0; step < 9; step++) MPI_Bcast(heat, 4, MPI_FLOAT, 0, MPI_COMM_WORLD);
    MPI_Bcast(argv[0], 1, MPI_SHORT, 0, MPI_COMM_SELF);
    fputs("done\\n", stdout); // in one piece, since MPICH turns buffering off
    MPI_Finalize();
}
""";

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory);
    }

    /** Each marked line has its finding once, and no other line has any. */
    private static void assertFindsWhatIsMarked(Path source, Outcome outcome) throws IOException {
        outcome.expectSuccess();
        List<String> lines = Files.readAllLines(source);
        List<String> expected = IntStream.range(0, lines.size())
                .boxed()
                .flatMap(i -> MARK.matcher(lines.get(i))
                        .results()
                        .map(mark -> (i + 1) + " " + mark.group(1) + ": " + mark.group(2)))
                .toList();
        List<String> found = FINDING.matcher(outcome.err())
                .results()
                .map(finding -> {
                    String text = MARK.matcher(lines.get(Integer.parseInt(finding.group(1)) - 1))
                            .results()
                            .map(mark -> mark.group(2))
                            .filter(finding.group(2)::contains)
                            .findFirst()
                            .orElse(finding.group(2));
                    return finding.group(1) + " " + finding.group(3) + ": " + text;
                })
                .toList();
        assertThat(expected).isNotEmpty();
        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void build(String compiler, Object... words) {
        shell.outgrow(compiler, "--no-distribute", "-o", "program", List.of(words))
                .expectSuccess();
    }

    @ParameterizedTest
    @CsvSource({"--check-types, -O2", "--check-types=unfiltered, -O0"})
    void knowsEveryKindOfObject(String flag, String level) throws IOException {
        shell.outgrow("cc", "--no-distribute", flag, level, "-c", C.resolve("objects.c"), C.resolve("allocators.c"))
                .expectSuccess();
        build("cc", "objects.o", "allocators.o");
        Outcome outcome = shell.mpirun(1, "./program");
        assertFindsWhatIsMarked(C.resolve("objects.c"), outcome);
        assertThat(outcome.out())
                .isEqualTo("cells: 3 x cell; [2].inside[1].position[1]: 2 x double\nknown after longjmp: 0\n");
    }

    @Test
    void comparesTheTwoSidesOfEveryKindOfTransfer() throws IOException {
        build("cc", "--check-types", "-O2", C.resolve("transfers.c"));
        assertFindsWhatIsMarked(C.resolve("transfers.c"), shell.mpirun(3, "./program"));
    }

    @Test
    void knowsClassesAndContainers() throws IOException {
        Path source = Shell.ROOT.resolve("src/test/cpp/types/classes.cpp");
        build("c++", "--check-types", "-O2", source);
        Outcome outcome = shell.mpirun(1, "./program");
        assertFindsWhatIsMarked(source, outcome);
        assertThat(outcome.out()).isEqualTo("known after a catch: 0\n");
        assertThat(outcome.err()).containsPattern("classes.cpp:\\d+: `field` is allocated here: 6 x double");
    }

    @Test
    void knowsFortransArrays() throws IOException {
        shell.assumeDebiansNetcdf();
        Path source = Shell.ROOT.resolve("src/test/fortran/types/arrays.f90");
        build("fc", "--check-types", "-w", "-O2", source, "-lnetcdff");
        assertFindsWhatIsMarked(source, shell.mpirun(1, "./program"));
    }

    @ParameterizedTest
    @CsvSource({"--no-distribute, 1", "-O2, 2"})
    void checksNetcdfCallsOfAnyProgram(String flag, int ranks) throws IOException {
        shell.outgrow("cc", "--check-types", flag, C.resolve("writes.c"), "-o", "program", "-lnetcdf")
                .expectSuccess();
        Outcome outcome = shell.with("OUTGROW_NETCDF_CHECKS", "off").mpirun(ranks, "./program");
        assertFindsWhatIsMarked(C.resolve("writes.c"), outcome);
        assertThat(outcome.err()).contains("outgrow: types: findings 8,");
    }

    @Test
    void reportsOnceAsTextAndAsSarifAndObeysItsSetting() throws IOException {
        String name = "é \"q\".c";
        shell.write(name, WRONG);
        build("cc", "--check-types", name);
        Outcome warned = shell.with("OUTGROW_TYPE_REPORT", "types.sarif").mpirun(3, "./program");
        assertThat(warned.expectSuccess()).isEqualTo("done\n".repeat(3));
        assertThat(warned.err().lines().map(line -> line.replaceAll("reads|writes|, rank \\d", "")))
                .containsExactlyInAnyOrder(
                        "outgrow: warning: " + name
                                + ":6: MPI_Bcast  4 x MPI_FLOAT, but `heat[0]` is double. Make the two types agree. [type]",
                        "outgrow: note: " + name + ":5: `heat` is declared here: 4 x double, 32 bytes",
                        "outgrow: types: findings 1, buffers 30, of unknown origin 3, signatures 27");
        JsonArray results = JsonParser.parseString(
                        Files.readString(shell.directory().resolve("types.sarif")))
                .getAsJsonObject()
                .getAsJsonArray("runs")
                .get(0)
                .getAsJsonObject()
                .getAsJsonArray("results");
        assertThat(results.asList())
                .singleElement()
                .asString()
                .contains("\"ruleId\":\"type\"", "%C3%A9%20%22q%22.c", "\"startLine\":6", "\"startLine\":5");

        Outcome aborted = shell.with("OUTGROW_TYPE_CHECKS", "abort").mpirun(2, "./program");
        assertThat(List.of(aborted.status(), aborted.out())).containsExactly(1, "");
        assertThat(aborted.err()).contains("outgrow: error: " + name + ":6");
        assertThat(shell.with("OUTGROW_TYPE_CHECKS", "abort, type=off")
                        .mpirun(2, "./program")
                        .expectSuccess())
                .contains("done");
        assertThat(shell.with("OUTGROW_TYPE_CHECKS", "loud").run("./program").err())
                .contains("OUTGROW_TYPE_CHECKS=loud is not valid");

        shell.outgrow("cc", "--no-distribute", name, "-o", "unchecked").expectSuccess();
        Outcome coupled =
                shell.with("OUTGROW_TYPE_CHECKS", "alone").mpirun(1, "./program", ":", "-n", 1, "./unchecked");
        assertThat(coupled.expectSuccess()).isEqualTo("done\n".repeat(2));
        assertThat(coupled.err()).contains("findings 1");
    }

    @Test
    void theFilterKeepsOnlyWhatMayReachACall() throws IOException {
        shell.write("flow.c", """
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct view { double *data; };
extern double *elsewhere;
void foreign(void *);
static double dropped_global[4], kept_global[4];
static double sum(const double *v) { return v[0] + v[1]; }
static double *same(double *v) { return v; }
static void send(struct view view) { MPI_Send(view.data, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD); }
static void deep(double *v, int n) { n ? deep(v, n - 1) : foreign(v); }
double f(void) {
    double dropped_summed[2] = {0}, dropped_returned[2] = {0}, dropped_shared[2], kept_returned[2], kept_copied[2];
    double kept_stored[2], kept_recursive[2], kept_shared[2], *dropped_heap = malloc(16), *kept_heap = malloc(16);
    char dropped_text[8] = "";
    struct view one = {kept_copied}, other;
    memcpy(&other, &one, sizeof one);
    send(other);
    foreign(same(kept_returned));
    elsewhere = kept_stored;
    deep(kept_recursive, 3);
    foreign(kept_global + 1);
    foreign(kept_heap);
    #pragma omp parallel
    { dropped_shared[0] = 1; foreign(kept_shared); }
    printf("%s", dropped_text);
    return sum(dropped_summed) + sum(same(dropped_returned)) + sum(dropped_global) + sum(dropped_heap);
}
""");
        Function<String, List<String>> recorded = flag -> Pattern.compile("c\"((kept|dropped)_\\w+)\\\\00")
                .matcher(shell.outgrow("cc", "--no-distribute", flag, "-S", "-emit-llvm", "flow.c", "-o", "-")
                        .expectSuccess())
                .results()
                .map(name -> name.group(1))
                .toList();
        List<String> all = recorded.apply("--check-types=unfiltered");
        assertThat(all).hasSize(13);
        assertThat(recorded.apply("--check-types"))
                .containsExactlyInAnyOrderElementsOf(
                        all.stream().filter(name -> name.startsWith("kept")).toList());
    }

    /** MPI_Pack tells which cells a datatype touches. Every fifth is a float, and there are 400. */
    @Test
    void randomDatatypesAreFlattenedAsMpiFlattensThem() throws IOException {
        Random random = new Random(11);
        String cases = IntStream.range(0, 400)
                .mapToObj(_ -> "CASE(" + datatype(random, 3) + ", " + (1 + random.nextInt(2)) + ", "
                        + 5 * random.nextInt(20) + ");\n")
                .collect(Collectors.joining());
        shell.write("random.c", """
#include <mpi.h>
#include <stdio.h>
static struct { int ints[4]; float other; } cells[80];
static int numbers[1 << 20], packed[1 << 20];
static MPI_Datatype t;
#define I(...) (int[]){__VA_ARGS__}
#define MAKE(name, ...) (MPI_Type_##name(__VA_ARGS__, &t), t)
static void judge(int line, MPI_Datatype type, int count, int start) {
    int size = 0, outside = 0, wrong = 0;
    MPI_Pack(numbers + 4096 + start, count, type, packed, sizeof packed, &size, MPI_COMM_SELF);
    for (int i = 0; i < size / 4; i++) outside |= packed[i] < 0 || packed[i] >= 400, wrong |= packed[i] % 5 == 4;
    printf("%d %s\\n", line, outside ? "outside" : wrong ? "type" : "quiet");
}
#define CASE(made, count, start) { MPI_Datatype type = made; MPI_Type_commit(&type); judge(__LINE__, type, count, start); \\
    MPI_Bcast((int *)cells + start, count, type, 0, MPI_COMM_SELF); }
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int i = 0; i < 1 << 20; i++) numbers[i] = i - 4096;
""" + cases + "MPI_Finalize(); }\n");
        build("cc", "--check-types", "-w", "random.c");
        Outcome outcome = shell.mpirun(1, "./program");
        Map<String, String> found = FINDING.matcher(outcome.err())
                .results()
                .collect(Collectors.toMap(each -> each.group(1), each -> each.group(3)));
        List<String[]> verdicts =
                outcome.expectSuccess().lines().map(line -> line.split(" ", -1)).toList();
        assertThat(verdicts.stream()
                        .collect(Collectors.groupingBy(each -> each[1], Collectors.counting()))
                        .values())
                .hasSize(3)
                .allMatch(count -> count > 10);
        List<String> source = Files.readAllLines(shell.directory().resolve("random.c"));
        assertThat(verdicts.stream()
                        .filter(each -> !found.getOrDefault(each[0], "quiet")
                                .matches(each[1].equals("outside") ? "type|extent" : each[1]))
                        .map(each -> each[1] + ": " + source.get(Integer.parseInt(each[0]) - 1)))
                .isEmpty();
    }

    /** Strides are often multiples of five, or nearly every case would meet a float. */
    private static String datatype(Random random, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return "MPI_INT";
        }
        String old = datatype(random, depth - 1);
        int count = 1 + random.nextInt(3);
        int length = random.nextInt(3);
        int stride = random.nextBoolean() ? 5 * random.nextInt(4) : random.nextInt(8) - 1;
        String order = random.nextBoolean() ? "MPI_ORDER_C" : "MPI_ORDER_FORTRAN";
        return "MAKE("
                + switch (random.nextInt(8)) {
                    case 0 -> "contiguous, %d, %s".formatted(count, old);
                    case 1 -> "vector, %d, %d, %d, %s".formatted(count, length, Math.abs(stride), old);
                    case 2 -> "create_hvector, %d, %d, %d, %s".formatted(count, length, 4 * stride, old);
                    case 3 -> "indexed, 2, I(%d, 1), I(%d, %d), %s".formatted(length, stride, count, old);
                    case 4 -> "create_indexed_block, 2, %d, I(0, %d), %s".formatted(length, stride, old);
                    case 5 -> "create_resized, %s, 0, %d".formatted(old, 20 * count);
                    case 6 ->
                        "create_subarray, 2, I(5, 5), I(%d, 2), I(%d, %d), %s, %s"
                                .formatted(count, length, random.nextInt(4), order, old);
                    default ->
                        "create_darray, 4, %d, 2, I(5, 5), I(MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC), I(MPI_DISTRIBUTE_DFLT_DARG, %d), I(2, 2), %s, %s"
                                .formatted(random.nextInt(4), count, order, "MPI_INT");
                }
                + ")";
    }
}
