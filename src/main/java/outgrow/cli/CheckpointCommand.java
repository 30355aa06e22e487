package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import outgrow.checkpoint.Checkpoint;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(
        name = "checkpoint",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND",
        description = "Shows what a run has saved in OUTGROW_CHECKPOINT=DIR.")
final class CheckpointCommand {
    @Command(description = "Lists the generations, and the data that the program has marked.")
    int list(@Parameters(paramLabel = "DIR") Path directory) throws IOException {
        return new Checkpoint(directory).list(System.out) ? 0 : 1;
    }

    @Command(description = "Reads all of each generation, and ends with status 1 if one is damaged.")
    int check(@Parameters(paramLabel = "DIR") Path directory) throws IOException {
        return new Checkpoint(directory).check(System.out) ? 0 : 1;
    }

    @Command(description = "Writes a marked array as a netCDF file.")
    void export(
            @Parameters(paramLabel = "DIR") Path directory,
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "OUT.nc") Path output,
            @Option(names = "--generation", paramLabel = "N", description = "By default the newest.")
                    Optional<Long> generation)
            throws IOException {
        new Checkpoint(directory).export(Environment.current(), name, generation, output);
    }
}
