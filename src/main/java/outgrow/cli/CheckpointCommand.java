package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import outgrow.checkpoint.Checkpoint;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "checkpoint",
        synopsisSubcommandLabel = "COMMAND",
        description = "Shows what a run has saved in OUTGROW_CHECKPOINT=DIR.")
final class CheckpointCommand {
    private static final String DIRECTORY = "What OUTGROW_CHECKPOINT named.";

    @Command(description = "Lists the generations, and the data that the program has marked.")
    int list(@Parameters(paramLabel = "DIR", description = DIRECTORY) Path directory) throws IOException {
        return new Checkpoint(directory).list(System.out) ? 0 : 1;
    }

    @Command(description = "Reads all of each generation, and ends with status 1 if one is damaged.")
    int check(@Parameters(paramLabel = "DIR", description = DIRECTORY) Path directory) throws IOException {
        return new Checkpoint(directory).check(System.out) ? 0 : 1;
    }

    @Command(description = "Writes a marked array as a netCDF file.")
    void export(
            @Parameters(paramLabel = "DIR", description = DIRECTORY) Path directory,
            @Parameters(paramLabel = "NAME", description = "As `list` shows it.") String name,
            @Parameters(paramLabel = "OUT.nc", description = "The file to write.") Path output,
            @Option(names = "--generation", paramLabel = "N", description = "By default the newest.")
                    Optional<Long> generation)
            throws IOException {
        new Checkpoint(directory).export(Environment.current(), name, generation, output);
    }
}
