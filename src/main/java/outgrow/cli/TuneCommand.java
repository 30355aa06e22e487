package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import outgrow.cli.JobOptions.Job;
import outgrow.diagnostics.Outputs;
import outgrow.driver.Environment;
import outgrow.driver.Launcher;
import outgrow.grid.config.Configuration;
import outgrow.tune.Tuner;
import outgrow.verify.Trials;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tune",
        customSynopsis = {
            "outgrow grid tune --grid IN.toml -o OUT.toml [-n RANKS] [-t THREADS]",
            "                         SOURCE... [FLAGS] [-- ARGUMENTS]"
        },
        description = {
            "Tries fusions, layouts and blocks, and writes the fastest configuration that gives the same results.",
            "Each run works in a copy of the current directory. By default, one rank uses all cores."
        })
final class TuneCommand implements Callable<Integer> {
    @Mixin
    private final JobOptions options = new JobOptions();

    @Mixin
    private final ComparisonOptions sameness = new ComparisonOptions();

    @Option(names = "--grid", required = true, paramLabel = "IN.toml", description = "The configuration to start from.")
    private Path configuration = Path.of("");

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT.toml",
            description = "Where to write the best one.")
    private Path output = Path.of("");

    @Override
    public Integer call() throws IOException {
        Job job = options.jobOrOneRank();
        Outputs.requireWritable(output);
        var _ = Configuration.read(configuration); // before standard input is awaited
        Environment environment = Environment.current();
        int threads = job.threads().orElse(Math.max(1, Runtime.getRuntime().availableProcessors() / job.ranks()));
        try (Trials trials = new Trials(
                new Launcher(environment, job.ranks(), OptionalInt.of(threads)),
                sameness.comparison(environment),
                job.what(),
                job.arguments())) {
            Outputs.write(output, new Tuner(configuration, job.what(), trials, System.out).tune());
        }
        System.out.println("The best configuration is in " + output + ".");
        return 0;
    }
}
