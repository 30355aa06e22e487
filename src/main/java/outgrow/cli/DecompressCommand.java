package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.compress.Conversion;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decompress",
        description =
                "Writes a compressed netCDF file as a plain one, or as a table or array if OUT ends in .csv or .raw.")
final class DecompressCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "IN", description = "The file to read.")
    private Path input = Path.of("");

    @Parameters(index = "1", paramLabel = "OUT", description = "The file to write.")
    private Path output = Path.of("");

    @Option(names = "--variable", paramLabel = "NAME", description = "The one to write as a table or array.")
    private @Nullable String variable;

    @Override
    public Integer call() throws IOException {
        new Conversion(Environment.current(), input, Optional.empty(), output)
                .decompress(Optional.ofNullable(variable));
        return 0;
    }
}
