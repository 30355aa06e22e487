package outgrow.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import outgrow.cli.JobOptions.Job;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Launcher;
import outgrow.driver.Plugins;
import outgrow.verify.Comparison;
import outgrow.verify.Difference;
import outgrow.verify.Tolerance;
import outgrow.verify.Verifier;
import outgrow.verify.Verifier.Verdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        customSynopsis = {
            "outgrow verify -n RANKS [-t THREADS] [--tolerance REL] [--ignore REGEX]",
            "                      SOURCE... [FLAGS] [-- ARGUMENTS]"
        },
        description = {
            "Compares a program's results across ranks with those under stock OpenMP.",
            "Output, exit status and files count. Each run works in a copy of the current directory."
        })
final class VerifyCommand implements Callable<Integer> {
    private static final int DIFFERENCES_SHOWN = 12;

    @Mixin
    private final JobOptions options = new JobOptions();

    @Option(
            names = "--tolerance",
            paramLabel = "REL",
            defaultValue = "1e-9",
            description = "The relative difference that floating-point numbers may have. By default, 1e-9.")
    private double tolerance;

    @Option(
            names = "--ignore",
            paramLabel = "REGEX",
            description = "Skips lines that contain a match. May be repeated.")
    private final List<Pattern> ignored = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        Job job = options.job();
        if (!(tolerance >= 0 && tolerance < 1)) {
            throw Failure.misuse("--tolerance must be at least 0 and less than 1", "For example: --tolerance 1e-6");
        }
        Environment environment = Environment.current();
        Verifier verifier = new Verifier(
                new Launcher(
                        environment, job.ranks(), OptionalInt.of(job.threads().orElse(1))),
                new Comparison(new Tolerance(tolerance), ignored, Plugins.commandFor("ncdump", environment)));
        Verdict verdict = verifier.verify(job.what(), job.arguments());
        print(verdict);
        return verdict.differences().isEmpty() ? 0 : 1;
    }

    private static void print(Verdict verdict) {
        List<Difference> differences = verdict.differences();
        if (differences.isEmpty()) {
            System.out.println(
                    verdict.stockStatus() == 0
                            ? "The runs agree."
                            : "The runs agree, but both ended with status " + verdict.stockStatus() + ".");
            return;
        }
        differences.stream().limit(DIFFERENCES_SHOWN).forEach(System.out::println);
        System.out.println(
                differences.size() > DIFFERENCES_SHOWN ? "The runs differ, in more places too." : "The runs differ.");
    }
}
