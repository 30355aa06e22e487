package outgrow.cli;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import outgrow.cli.JobOptions.Job;
import outgrow.driver.Environment;
import outgrow.driver.Launcher;
import outgrow.verify.Difference;
import outgrow.verify.Verifier;
import outgrow.verify.Verifier.Verdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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

    @Mixin
    private final ComparisonOptions sameness = new ComparisonOptions();

    @Override
    public Integer call() throws IOException {
        Job job = options.job();
        Environment environment = Environment.current();
        Verifier verifier = new Verifier(
                new Launcher(
                        environment, job.ranks(), OptionalInt.of(job.threads().orElse(1))),
                sameness.comparison(environment));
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
