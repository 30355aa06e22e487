package outgrow.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Shell;

/** Runs loops, and compares the bytes that each thread reads and writes with those that the footprint predicts. */
class FootprintTest {
    /** An unsigned counter may wrap around, and a step that is not constant may be negative. */
    private static final List<String> UNPROVABLE = List.of("row_pointers", "tiles");

    @TestFactory
    Stream<DynamicTest> footprintsAreExact(@TempDir Path directory) {
        Path sources = Shell.ROOT.resolve("src/test/c/footprints");
        Path runtime = Shell.ROOT.resolve("runtime");
        Shell shell = Shell.in(directory);
        shell.outgrow(
                        "cc",
                        "-O0",
                        "-fsanitize-coverage=func,inline-bool-flag,trace-loads,trace-stores",
                        "-c",
                        sources.resolve("kernels.c"))
                .expectSuccess();
        shell.clang(
                        List.of("-I" + runtime, "-no-pie", "-Wl,--wrap=memcpy", "kernels.o"),
                        List.of(sources.resolve("harness.c"), runtime.resolve("openmp/schedule.c")))
                .expectSuccess();
        List<String> report = shell.run("./a.out").expectSuccess().lines().toList();
        assertThat(report).hasSizeGreaterThan(10);
        return report.stream()
                .map(line -> line.split(" "))
                .map(fields -> dynamicTest(fields[0], () -> {
                    assertThat(Long.parseLong(fields[1])).as("bytes touched").isPositive();
                    assertThat(Long.parseLong(fields[2])).as("bytes missed").isZero();
                    assertThat(Long.parseLong(fields[3]))
                            .as("bytes predicted in vain")
                            .isZero();
                    assertThat(Long.parseLong(fields[4]))
                            .as("bytes written unannounced")
                            .isZero();
                    assertThat(Long.parseLong(fields[5]) > 0)
                            .as("has a write set")
                            .isEqualTo(!UNPROVABLE.contains(fields[0]));
                }));
    }
}
