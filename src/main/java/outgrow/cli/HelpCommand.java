package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;
import outgrow.report.Page;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "help", description = "Explains a command, or one of the topics netcdf, mpi and openmp.")
final class HelpCommand implements Callable<Integer> {
    private static final List<String> TOPICS = List.of("netcdf", "mpi", "openmp");

    @Parameters(paramLabel = "COMMAND|TOPIC", description = "As in: outgrow help grid tune")
    private final List<String> subject = new ArrayList<>();

    @Option(names = "--completion", description = "Prints a completion script for bash and zsh.")
    private boolean completion;

    @Option(names = "--man", paramLabel = "DIR", description = "Writes the manual pages into a directory.")
    private @Nullable Path pages;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        CommandLine outgrow = spec.root().commandLine();
        if (completion) {
            System.out.print(AutoComplete.bash("outgrow", outgrow));
            return 0;
        }
        if (pages != null) {
            ManPages.write(spec.root(), Outputs.directory(pages));
            return 0;
        }
        if (subject.size() == 1 && TOPICS.contains(subject.getFirst())) {
            System.out.print(Page.resource(HelpCommand.class, subject.getFirst() + ".txt"));
            return 0;
        }
        CommandLine command = outgrow;
        for (String word : subject) {
            command = command.getSubcommands().get(word);
            if (command == null) {
                throw Failure.misuse(
                        "there is no help on '" + String.join(" ", subject) + "'",
                        "Name a command that `outgrow help` lists, or one of: " + String.join(", ", TOPICS) + ".");
            }
        }
        command.usage(System.out);
        return 0;
    }
}
