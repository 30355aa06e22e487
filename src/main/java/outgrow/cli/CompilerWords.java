package outgrow.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import outgrow.diagnostics.InputFile;
import outgrow.driver.Language;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The words of a command that takes files and compiler flags. */
class CompilerWords {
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

    /** So that a missing source is the same mistake in every command. */
    static void requireSources(List<String> words) {
        String before = "";
        for (String word : words) {
            if (!word.startsWith("-")
                    && !before.matches("-([DUIJLo]|M[FTQ]|include|imacros)")
                    && Language.ofSources(List.of(word)).isPresent()) {
                new InputFile(Path.of(word), "Name a C, C++ or Fortran file. A program's own arguments go after --.")
                        .require();
            }
            before = word;
        }
    }
}
