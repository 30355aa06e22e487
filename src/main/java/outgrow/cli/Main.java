package outgrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import outgrow.driver.Compiler;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "outgrow",
        description = "Runs an unmodified OpenMP program across MPI ranks.",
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
    private static final int HELP_COLUMNS = 100;

    /** Java has put it in place of a byte, which a compiler or a program would never get. */
    private static final String UNDECODED = "\ufffd";

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"outgrow " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    @SuppressWarnings("unused")
    private boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    @SuppressWarnings("unused")
    private boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        System.setOut(new PrintStream(System.out, true, UTF_8));
        System.setErr(new PrintStream(System.err, true, UTF_8));
        int status;
        try {
            status = run(List.of(arguments));
            Endings.requireWritten(System.out);
        } catch (IOException | RuntimeException | VirtualMachineError e) {
            status = Endings.explain(e);
        }
        System.exit(status);
    }

    private static int run(List<String> arguments) throws IOException {
        for (String argument : arguments) {
            if (argument.contains(UNDECODED)) {
                throw Endings.unreadableWord(argument);
            }
        }
        // A compiler's flags are not picocli's business, and make runs this command for every file.
        Optional<Language> language =
                arguments.size() > 1 ? Language.ofCommand(arguments.getFirst()) : Optional.empty();
        if (language.isPresent()) {
            Compiler.compile(Environment.current(), language.get(), arguments.subList(1, arguments.size()));
            return 0;
        }
        return new CommandLine(new Main())
                .setUsageHelpWidth(HELP_COLUMNS)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, _) -> Endings.explain(e))
                // An Error of a command that is a method comes wrapped.
                .setExecutionExceptionHandler((e, _, _) ->
                        Endings.explain(e instanceof ExecutionException ? requireNonNullElse(e.getCause(), e) : e))
                .execute(arguments.toArray(String[]::new));
    }
}
