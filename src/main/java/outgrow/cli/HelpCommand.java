package outgrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "help",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        description = "Explains a command, or one of the topics netcdf, mpi and openmp.")
final class HelpCommand implements Callable<Integer> {
    private static final List<String> TOPICS = List.of("netcdf", "mpi", "openmp");

    @Parameters(arity = "0..1", paramLabel = "COMMAND|TOPIC")
    private @Nullable String subject;

    @Option(names = "--completion", description = "Print a completion script for bash and zsh.")
    private boolean completion;

    @Option(names = "--man", paramLabel = "DIR", description = "Write the manual pages into a directory.")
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
            ManPages.write(spec.root(), pages);
            return 0;
        }
        if (subject != null && TOPICS.contains(subject)) {
            try (InputStream text = requireNonNull(HelpCommand.class.getResourceAsStream(subject + ".txt"))) {
                System.out.print(new String(text.readAllBytes(), UTF_8));
            }
            return 0;
        }
        CommandLine command =
                subject == null ? outgrow : outgrow.getSubcommands().get(subject);
        if (command == null) {
            throw Failure.misuse(
                    "there is no help on '" + subject + "'",
                    "Name a command that `outgrow help` lists, or one of: " + String.join(", ", TOPICS) + ".");
        }
        command.usage(System.out);
        return 0;
    }
}
