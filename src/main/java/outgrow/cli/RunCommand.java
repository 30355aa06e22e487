package outgrow.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Launcher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        customSynopsis = "outgrow run -n RANKS [-t THREADS] SOURCE... [CLANG-FLAGS] | PROGRAM [-- ARGUMENTS]",
        description =
                "Builds a program if it is given as source (with -O2, libm and netCDF), and starts it with mpirun.")
final class RunCommand implements Callable<Integer> {
    @Option(
            names = {"-n", "--ranks"},
            required = true,
            paramLabel = "RANKS",
            description = "How many MPI ranks to start.")
    private int ranks;

    @Option(
            names = {"-t", "--threads"},
            paramLabel = "THREADS",
            description = "Threads on each rank. By default, one for each of its cores.")
    private @Nullable Integer threads;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("unused")
    private boolean help;

    @Parameters(hidden = true)
    private final List<String> words = new ArrayList<>();

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        // picocli drops the "--", so count what followed it.
        List<String> typed = spec.commandLine().getParseResult().originalArgs();
        int split = words.size() - (typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0);
        if (split == 0) {
            throw Failure.misuse("nothing to run", "For example: outgrow run -n 2 model.c -- 100");
        }
        if (ranks < 1 || (threads != null && threads < 1)) {
            throw Failure.misuse("-n and -t must be at least 1", "For example: outgrow run -n 2 -t 4 model.c");
        }
        return new Launcher(
                        Environment.current(), ranks, threads == null ? OptionalInt.empty() : OptionalInt.of(threads))
                .run(words.subList(0, split), words.subList(split, words.size()));
    }
}
