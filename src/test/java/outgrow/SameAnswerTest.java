package outgrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** A program gives what stock OpenMP gives, on any number of ranks. */
class SameAnswerTest {
    private static final String PROGRAMS = "src/test/c/programs/";

    @TempDir
    Path directory;

    static Stream<String> programs() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test"))) {
            return files
                    .filter(file -> file.getParent().endsWith("programs"))
                    .map(Path::toString)
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    static Stream<Arguments> programsOnRanks() throws IOException {
        int[][] ranksAndTeams = {{1, 1}, {1, 3}, {2, 2}, {3, 3}, {4, 4}, {2, 5}, {4, 2}};
        return programs()
                .flatMap(name -> Stream.of(ranksAndTeams).map(shape -> Arguments.of(name, shape[0], shape[1])));
    }

    @ParameterizedTest(name = "{0} on {1} ranks with a team of {2}")
    @MethodSource
    void programsOnRanks(String name, int ranks, int team) {
        Subject.of(name).assertAgrees(Shell.in(directory), ranks, team);
    }

    @ParameterizedTest
    @MethodSource("programs")
    void unoptimisedAndWithMprotect(String name) {
        Subject.of(name, "-O0").assertAgrees(Shell.in(directory).with("OUTGROW_PAGES", "mprotect"), 3, 4);
    }

    @ParameterizedTest
    @MethodSource("programs")
    void withSmallRegionsOnOneRank(String name) {
        Subject.of(name).assertAgrees(Shell.in(directory).with("OUTGROW_SMALL_REGIONS", "gather"), 2, 3);
    }

    @ParameterizedTest
    @MethodSource("programs")
    void withOverlap(String name) {
        Subject.of(name).assertAgrees(Shell.in(directory).with("OUTGROW_OVERLAP", "always"), 4, 6);
    }

    /** The small sizes leave some ranks without an iteration. */
    static Stream<Arguments> workloads() {
        return Stream.of(
                        "jacobi 4 3",
                        "jacobi 501 12",
                        "shallow_water 2 4 2 out.nc",
                        "shallow_water 203 12 4 out.nc",
                        "cg 1 1",
                        "cg 23 10")
                .flatMap(command -> IntStream.rangeClosed(1, 4).mapToObj(ranks -> Arguments.of(command, ranks)));
    }

    @ParameterizedTest(name = "{0} on {1} ranks")
    @MethodSource
    void workloads(String command, int ranks) {
        List<String> words = List.of(command.split(" "));
        Subject.of("bench/workloads/" + words.getFirst() + ".c")
                .assertAgrees(Shell.in(directory), ranks, ranks, words.subList(1, words.size()));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})
    void randomPhases(int seed) {
        Shell shell = Shell.in(directory).with("OUTGROW_FOOTPRINTS", seed % 4 == 0 ? "off" : "check");
        Subject.of(PROGRAMS + "random_phases.c")
                .assertAgrees(shell, 2 + seed % 3, 2 + seed % 5, seed, seed % 2 == 0 ? 5000 : 200);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {21, 22})
    void randomPhasesThatOverflowTheCache(int seed) {
        Shell shell = Shell.in(directory).with("OUTGROW_MEMORY", "100M");
        Subject.of(PROGRAMS + "random_phases.c").assertAgrees(shell, 3, 4, seed, 40_000, 8);
    }
}
