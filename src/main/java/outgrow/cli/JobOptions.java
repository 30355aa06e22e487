package outgrow.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import picocli.CommandLine.Option;

/** What the commands that start a program have in common. */
final class JobOptions extends CompilerWords {
    /** {@code what} is a program, or sources and compiler flags. */
    record Job(int ranks, OptionalInt threads, List<String> what, List<String> arguments) {}

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "RANKS",
            split = ",",
            description = "How many MPI ranks to start. Only profile takes a list.")
    private final List<Integer> ranks = new ArrayList<>();

    @Option(
            names = {"-t", "--threads"},
            paramLabel = "THREADS",
            description = "Threads on each rank. By default one for each of its cores, or with verify just one.")
    private @Nullable Integer threads;

    boolean isEmpty() {
        return ranks.isEmpty() && words.isEmpty() && threads == null;
    }

    Job jobOrOneRank() {
        if (ranks.isEmpty()) {
            ranks.add(1);
        }
        return job();
    }

    Job job() {
        if (ranks.size() > 1) {
            throw Failure.misuse("-n takes one number here", "Only `outgrow profile` compares several rank counts.");
        }
        return jobs().getFirst();
    }

    /** One for each rank count. */
    List<Job> jobs() {
        // picocli drops the "--", so count what followed it.
        List<String> typed = command.commandLine().getParseResult().originalArgs();
        int split = words.size() - (typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0);
        String example = "For example: outgrow " + command.name() + " -n 2 ";
        if (split == 0) {
            throw Failure.misuse("nothing to " + command.name(), example + "model.c -- 100");
        }
        if (ranks.isEmpty()) {
            throw Failure.misuse("-n or --ranks is missing", example + "model.c");
        }
        if (ranks.stream().anyMatch(count -> count < 1) || (threads != null && threads < 1)) {
            throw Failure.misuse("-n and -t must be at least 1", example + "-t 4 model.c");
        }
        requireSources(words.subList(0, split));
        return ranks.stream()
                .map(count -> new Job(
                        count,
                        threads == null ? OptionalInt.empty() : OptionalInt.of(threads),
                        words.subList(0, split),
                        words.subList(split, words.size())))
                .toList();
    }
}
