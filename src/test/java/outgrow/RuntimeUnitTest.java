package outgrow;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** Runs the C unit tests under AddressSanitizer and UndefinedBehaviorSanitizer. */
class RuntimeUnitTest {
    private static final int NOT_ON_THIS_SYSTEM = 77;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "heap, base/heap.c os/mapping.c memory/range_set.c base/buffer.c",
        "settings, base/settings.c base/counter_choice.c base/rules.c base/sizes.c",
        "diff, memory/diff.c",
        "range_set, memory/range_set.c base/buffer.c",
        "plans, memory/plans.c memory/range_set.c base/buffer.c",
        "evaluation, memory/evaluation.c memory/range_set.c base/buffer.c",
        "undo, io/undo.c os/disk.c memory/range_set.c base/buffer.c",
        "schedule, openmp/schedule.c"
    })
    void passes(String name, String sources, @TempDir Path directory) {
        check(Shell.in(directory), name, sources);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncounted", "in the way", "protection kept", "protection lost"})
    void pagesSurviveAFaultyKernel(String scene, @TempDir Path directory) {
        Shell shell = Shell.in(directory);
        compile(shell, "pages", "os/pages_userfaultfd.c os/mapping.c");
        Outcome outcome = shell.run("./a.out", scene);
        assumeTrue(outcome.status() != NOT_ON_THIS_SYSTEM);
        outcome.expectSuccess();
    }

    static void check(Shell shell, String name, String sources) {
        compile(shell, name, sources);
        shell.run("./a.out").expectSuccess();
    }

    private static void compile(Shell shell, String name, String sources) {
        Path runtime = Shell.ROOT.resolve("runtime");
        Path tests = Shell.ROOT.resolve("src/test/c/unit");
        shell.clang(
                        List.of("-std=c11", "-D_GNU_SOURCE", "-O1", "-g", "-I" + runtime),
                        List.of("-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
                        List.of(
                                tests.resolve(name + "_test.c"),
                                tests.resolve("private_heap.c"),
                                runtime.resolve("base/report.c")),
                        Stream.of(sources.split(" ")).map(runtime::resolve).toList())
                .expectSuccess();
    }
}
