package outgrow.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import outgrow.ad.edit.Draft;
import outgrow.ad.edit.Project;
import outgrow.driver.Environment;
import picocli.CommandLine.Option;

/** The words of a command that reads and changes a C++ project. */
final class ProjectOptions extends CompilerWords {
    @Option(
            names = {"-p", "--database"},
            paramLabel = "PATH",
            description = "A compile_commands.json, or its directory.")
    private @Nullable Path database;

    @Option(
            names = "--root",
            paramLabel = "DIR",
            description = "Headers below it are yours. By default the working directory and those of the sources.")
    private final List<Path> roots = new ArrayList<>();

    @Option(names = "--diff", description = "Prints the edits as a patch, and changes no file.")
    boolean diff;

    /** They mean nothing to a parser, and would be taken for -p with a name. */
    @Option(
            names = {"-pthread", "-pedantic", "-pedantic-errors", "-pipe", "-pg"},
            hidden = true)
    @SuppressWarnings("unused")
    private final List<Boolean> ignored = new ArrayList<>();

    Project project() {
        return Project.of(Environment.current(), words, Optional.ofNullable(database), roots);
    }

    void deliver(Draft draft) {
        if (diff) {
            System.out.writeBytes(draft.diff());
            System.out.flush();
        } else {
            draft.save();
        }
    }
}
