package outgrow.checkpoint;

import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import outgrow.testing.Shell;

/** A few trials for each program, with and without power cuts. scripts/crashes asks for more. */
class CrashTest {
    private static int kills;
    private static int failures;

    @TestFactory
    Stream<DynamicTest> aKilledRunEndsAsIfNothingHadHappened() {
        return LongStream.iterate(
                        Long.getLong("crashes.seed", 0),
                        _ -> kills + failures < Integer.getInteger("crashes.kills", 20),
                        seed -> seed + 1)
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> {
                    Path directory = Shell.ROOT.resolve("target/crashes/" + seed);
                    CrashTrial.remove(directory);
                    failures++;
                    kills += new CrashTrial(seed, directory).run();
                    failures--;
                    CrashTrial.remove(directory);
                }));
    }

    @AfterAll
    static void report() {
        System.out.println(kills + " kills ended with the right files, and " + failures + " runs did not.");
    }
}
