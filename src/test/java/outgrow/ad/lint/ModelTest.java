package outgrow.ad.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** Takes one model from its findings to derivatives, with real AD libraries. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ModelTest {
    private static final Path SOURCES = Shell.ROOT.resolve("src/test/cpp/ad");
    private static final Pattern CHECK = Pattern.compile("ad-[a-z]+");

    /** The test tools include the first. The others are used if CPATH and LIBRARY_PATH lead to them. */
    private static final Map<String, List<String>> LIBRARIES = Map.of(
            "ADOLC", List.of("-ladolc"),
            "SACADO",
                    List.of(
                            "-isystem/usr/include/trilinos",
                            "-DOMPI_SKIP_MPICXX",
                            "-ltrilinos_teuchoscomm",
                            "-ltrilinos_teuchoscore"),
            "CODIPACK", List.of(),
            "ADEPT", List.of("-ladept"),
            "CPPAD", List.of("-lcppad_lib"));

    private Shell shell;
    private Outcome findings;
    private String original;

    @BeforeAll
    void mend(@TempDir Path directory) throws IOException {
        shell = Shell.in(directory);
        for (String name : List.of("model.cpp", "scalar.h", "driver.cpp")) {
            Files.copy(SOURCES.resolve(name), directory.resolve(name));
        }
        original = run("NONE");
        findings = shell.outgrow("ad", "lint", "--type", "scalar", "model.cpp");
        shell.outgrow("ad", "lint", "--type", "scalar", "--fix", "model.cpp").expectSuccess();
    }

    private Outcome compile(String library, Object... words) {
        return shell.clang(
                "--driver-mode=g++",
                "-w",
                "-DWITH_" + library,
                "-I" + Shell.ROOT.resolve("runtime/include"),
                List.of(words),
                LIBRARIES.getOrDefault(library, List.of()));
    }

    private String run(String library) {
        compile(library, "model.cpp", "driver.cpp", "-o", library).expectSuccess();
        return shell.run("./" + library).expectSuccess();
    }

    private void assumeInstalled(String library) {
        assumeTrue(
                compile(library, "-E", "-x", "c++", "scalar.h", "-o", "/dev/null")
                                .status()
                        == 0,
                library + " is not installed");
    }

    @Test
    void findsWhatIsMarkedAndNothingElse() throws IOException {
        List<String> lines = Files.readAllLines(SOURCES.resolve("model.cpp"));
        assertThat(findings.status()).isEqualTo(1);
        assertThat(Pattern.compile("model.cpp:(\\d+):\\d+: warning: .*\\[(.*)]")
                        .matcher(findings.out())
                        .results()
                        .map(each -> each.group(1) + " " + each.group(2)))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, lines.size())
                        .boxed()
                        .flatMap(i -> CHECK.matcher(lines.get(i)).results().map(check -> (i + 1) + " " + check.group()))
                        .toList());
    }

    @Test
    void theMendedModelGivesTheSameValuesAndHasNothingLeft() {
        assertThat(run("NONE")).isEqualTo(original);
        assertThat(shell.outgrow("ad", "lint", "--type", "scalar", "--diff", "model.cpp")
                        .expectSuccess())
                .isEmpty();
    }

    /** The compiler's errors tell which functions are broken, so one run serves for all. */
    @Test
    void beforeThatEveryFunctionIsBroken() throws IOException {
        assumeInstalled("ADOLC");
        String errors = compile("ADOLC", "-fsyntax-only", "-ferror-limit=0", SOURCES.resolve("model.cpp"))
                .err();
        List<String> lines = Files.readAllLines(SOURCES.resolve("model.cpp"));
        Set<Long> broken = Pattern.compile("model.cpp:(\\d+):\\d+: error")
                .matcher(errors)
                .results()
                .map(error -> lines.subList(0, Integer.parseInt(error.group(1))).stream()
                        .filter(line -> line.startsWith("#if"))
                        .count())
                .collect(Collectors.toSet());
        assertThat(broken).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L, 7L, 9L, 10L, 11L);
        // Raw memory compiles, and fails when it runs.
        shell.write(
                "raw.cpp",
                "#include \"scalar.h\"\nscalar memory(scalar);\nint main() { return memory(2.0).value() == 16 ? 0 : 1; }\n");
        compile("ADOLC", "-DONLY=8", SOURCES.resolve("model.cpp"), "raw.cpp", "-o", "raw")
                .expectSuccess();
        assertThat(shell.run("./raw").status()).isNotZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADOLC", "SACADO", "CODIPACK", "ADEPT", "CPPAD"})
    void derivativesAgreeWithFiniteDifferences(String library) {
        assumeInstalled(library);
        String printed = run(library);
        assertThat(printed).contains("y 1 1.690 3.380\n", "1.300000\n");
        List<double[]> expected = resultsIn(original);
        List<double[]> found = resultsIn(printed);
        assertThat(found).hasSameSizeAs(expected).hasSize(11);
        for (int i = 0; i < found.size(); i++) {
            assertThat(found.get(i)[0]).as("value " + i).isCloseTo(expected.get(i)[0], withinPercentage(1e-11));
            assertThat(found.get(i)[1]).as("derivative " + i).isCloseTo(expected.get(i)[1], withinPercentage(1e-5));
        }
    }

    private static List<double[]> resultsIn(String printed) {
        return printed.lines()
                .filter(line -> line.startsWith("= "))
                .map(line -> Stream.of(line.substring(2).split(" ", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .toList();
    }
}
