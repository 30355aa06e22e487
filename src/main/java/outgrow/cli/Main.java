package outgrow.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Problem;
import outgrow.driver.Compiler;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "outgrow",
        description = "Runs an unmodified OpenMP program across MPI ranks.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            CompileCommand.class,
            RunCommand.class,
            VerifyCommand.class,
            ExplainCommand.class,
            ProfileCommand.class,
            GridCommand.class,
            AdCommand.class,
            CompressCommand.class,
            DecompressCommand.class,
            PatternCommand.class,
            CheckpointCommand.class,
            MachineCommand.class,
            DoctorCommand.class,
            EnvCommand.class,
            HelpCommand.class
        })
public final class Main {
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"outgrow " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments)));
    }

    private static int run(List<String> arguments) {
        // A compiler's flags are not picocli's business, and make runs this command for every file.
        Optional<Language> language =
                arguments.size() > 1 ? Language.ofCommand(arguments.getFirst()) : Optional.empty();
        if (language.isPresent()) {
            try {
                Compiler.compile(Environment.current(), language.get(), arguments.subList(1, arguments.size()));
                return 0;
            } catch (IOException | RuntimeException e) {
                return explain(e);
            }
        }
        CommandLine commandLine = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, _, _) -> explain(e));
        return commandLine.execute(arguments.toArray(String[]::new));
    }

    private static int explain(Exception e) {
        if (e instanceof Failure failure) {
            System.err.print(failure.getMessage());
            return failure.status();
        }
        if (e instanceof IOException || e instanceof UncheckedIOException) {
            System.err.println(
                    Problem.of(e.toString(), "Check that TMPDIR and OUTGROW_CACHE are writable and have room."));
        } else {
            System.err.println(Problem.of("internal fault", "Please report it, with the input and the lines below."));
            e.printStackTrace(System.err);
        }
        return 1;
    }
}
