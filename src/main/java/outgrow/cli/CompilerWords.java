package outgrow.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The words of a command that takes files and compiler flags. */
class CompilerWords {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("unused")
    private boolean help;

    @Parameters(hidden = true)
    final List<String> words = new ArrayList<>();

    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    /** Options that picocli does not know are the compiler's. */
    @Spec(Spec.Target.MIXEE)
    final void joinCommand(CommandSpec spec) {
        command = spec;
        spec.parser().unmatchedOptionsArePositionalParams(true);
    }
}
