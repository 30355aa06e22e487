package outgrow.generator;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import outgrow.testing.Shell;

/** {@code scripts/fuzz}: compares many generated programs with stock OpenMP, and keeps those that disagree. */
public final class Fuzz {
    /** Starting the tools costs more than running a program, so this many share a file and a run. */
    private static final int BATCH = 20;

    private static final Shell KEPT = Shell.in(Shell.ROOT.resolve("target/fuzz"));

    private long tried;
    private long agreed;

    private Fuzz() {}

    public static void main(String[] arguments) {
        long count = Long.parseLong(arguments[0]);
        long firstSeed = Long.parseLong(arguments[1]);
        Fuzz fuzz = new Fuzz();
        // Most of the time goes to compiling, which takes one core.
        try (ExecutorService workers =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            LongStream.range(firstSeed, firstSeed + count)
                    .boxed()
                    .collect(groupingBy(seed -> seed / BATCH, TreeMap::new, toList()))
                    .values()
                    .forEach(seeds -> workers.execute(() -> fuzz.tally(seeds.size(), countAgreeing(seeds))));
        }
        System.exit(fuzz.agreed == count ? 0 : 1);
    }

    private synchronized void tally(int programs, long agreeing) {
        tried += programs;
        agreed += agreeing;
        System.out.printf("%d of %d programs agreed%n", agreed, tried);
    }

    private static long countAgreeing(List<Long> seeds) {
        if (agree(seeds)) {
            return seeds.size();
        }
        long agreeAlone = seeds.size() == 1
                ? 0
                : seeds.stream().filter(seed -> agree(List.of(seed))).count();
        // If none fails alone, the fault depends on timing or on what ran before, and none is cleared.
        return agreeAlone == seeds.size() ? 0 : agreeAlone;
    }

    private static boolean agree(List<Long> seeds) {
        // A seed is tried in the same way, whichever others it comes with.
        Trial trial = Trial.random(new Dice(seeds.getFirst() / BATCH));
        String name =
                seeds.size() == 1 ? "seed " + seeds.getFirst() : "seeds " + seeds.getFirst() + " to " + seeds.getLast();
        Path directory = KEPT.directory().resolve(name.replace(' ', '-'));
        Optional<String> disagreement = trial.disagreement(directory, seeds);
        disagreement.ifPresentOrElse(
                what -> System.out.print(
                        "FAILED: %s, saved as %s%n%s".formatted(name, directory.resolve(Trial.SOURCE), what.indent(4))),
                () -> KEPT.run("rm", "-r", directory));
        return disagreement.isEmpty();
    }
}
