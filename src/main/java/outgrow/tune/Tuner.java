package outgrow.tune;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import outgrow.diagnostics.Failure;
import outgrow.driver.GridSources;
import outgrow.grid.Translator;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.ConfigurationWriter;
import outgrow.grid.config.Target;
import outgrow.verify.Trials;

/** {@code outgrow grid tune}: a greedy search, in which a candidate must beat the best so far in alternating runs. */
public final class Tuner {
    private static final Pattern TIMER = Pattern.compile("(?m)^outgrow: loop .*: \\d+ calls, ([\\d.]+) s, ");
    private static final int PAIRS = 3;
    private static final double GAIN = 0.97;
    private static final double HOPELESS = 1.3;

    private record Candidate(Setting setting, Path program) {}

    /** A run that cannot count. */
    private static final class Rejection extends Exception {
        private static final long serialVersionUID = 1;

        Rejection(String reason) {
            super(reason, null, false, false);
        }
    }

    private final Configuration configuration;
    private final ConfigurationWriter writer;
    private final Moves moves;
    private final Trials trials;
    private final PrintStream out;
    private double gained = 1;

    /** {@code what} is sources and compiler flags. */
    public Tuner(Path file, List<String> what, Trials trials, PrintStream out) {
        Translator translator = GridSources.translatorFor(file, what, List.of());
        var _ = translator.translations(false); // so that a mistake names the user's configuration
        configuration = Configuration.read(file);
        writer = new ConfigurationWriter(file);
        moves = new Moves(translator.choices());
        this.trials = trials;
        this.out = out;
    }

    /** Returns the text of the best configuration. */
    public String tune() throws IOException {
        Candidate best = build(new Setting("as given", configuration.layout(), configuration.loops()));
        try {
            var _ = seconds(best); // the second run shows whether it agrees with itself
            out.printf(Locale.ROOT, "%-28s %.3f s in loops%n", best.setting.change(), seconds(best));
        } catch (Rejection rejection) {
            throw Failure.of(
                    "the program cannot be tuned: " + rejection.getMessage(),
                    "It must run a foreach, succeed, and give the same results each time. --ignore REGEX skips lines, such as its own timings.");
        }
        List<Setting> tried = new ArrayList<>(List.of(best.setting));
        for (Function<Setting, List<Setting>> round : moves.rounds()) {
            for (Setting setting : round.apply(best.setting)) {
                if (tried.stream().noneMatch(setting::isLike)) {
                    tried.add(setting);
                    best = better(best, setting);
                }
            }
        }
        out.printf(Locale.ROOT, "The loops take %.2f times as long as before.%n", gained);
        return writer.with(best.setting.layout(), best.setting.loops());
    }

    private Candidate better(Candidate best, Setting setting) throws IOException {
        out.printf("%-28s ", setting.change());
        try {
            Candidate challenger = build(setting);
            List<Double> ratios = new ArrayList<>();
            while (ratios.size() < PAIRS && ratios.stream().allMatch(ratio -> ratio < HOPELESS)) {
                ratios.add(seconds(challenger) / seconds(best));
            }
            double median = ratios.stream().sorted().toList().get(ratios.size() / 2);
            out.printf(Locale.ROOT, "%.2f times the best so far%s%n", median, median < GAIN ? ": kept" : "");
            gained *= median < GAIN ? median : 1;
            return median < GAIN ? challenger : best;
        } catch (Rejection rejection) {
            out.println("dropped: " + rejection.getMessage());
        } catch (Failure failure) {
            if (failure.status() != 1) {
                throw failure;
            }
            out.println("dropped: "
                    + String.valueOf(failure.getMessage())
                            .lines()
                            .findFirst()
                            .map(line -> line.replaceFirst(".*?error: ", ""))
                            .orElse("it does not compile"));
        }
        return best;
    }

    private Candidate build(Setting setting) throws IOException {
        Path file = Files.writeString(
                trials.newDirectory().resolve("grid.toml"), writer.with(setting.layout(), setting.loops()));
        return new Candidate(setting, trials.build(List.of("--grid", file.toString(), "--grid-timers")));
    }

    private double seconds(Candidate candidate) throws IOException, Rejection {
        Trials.Result result = trials.run(candidate.program, configuration.target() == Target.DISTRIBUTED);
        List<MatchResult> timers = TIMER.matcher(result.errors()).results().toList();
        if (result.status() != 0) {
            throw new Rejection("it ended with status " + result.status()
                    + result.errors()
                            .lines()
                            .findFirst()
                            .map(line -> ": " + line)
                            .orElse(""));
        } else if (result.difference().isPresent()) {
            throw new Rejection("the results differ: " + result.difference().get());
        } else if (timers.isEmpty()) {
            throw new Rejection("no loop was timed");
        }
        return Math.max(
                Double.MIN_NORMAL,
                timers.stream()
                        .mapToDouble(timer -> Double.parseDouble(timer.group(1)))
                        .sum());
    }
}
