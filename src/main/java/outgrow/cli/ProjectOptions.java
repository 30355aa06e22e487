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

    @Option(names = "--diff", description = "Print the edits as a patch, and change no file.")
    boolean diff;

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
