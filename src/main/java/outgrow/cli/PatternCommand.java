package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import outgrow.compress.Layout;
import outgrow.compress.Patterns;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pattern", description = "Writes a synthetic field to a netCDF file, for trying out compression.")
final class PatternCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "KIND", description = "constant, ramp, steps, waves, fractal or random")
    private Patterns.Kind kind = Patterns.Kind.WAVES;

    @Parameters(index = "1", paramLabel = "OUT", description = "The file to write.")
    private Path output = Path.of("");

    @Option(names = "--shape", paramLabel = "SHAPE", description = "By default 20x300x300.")
    private String shape = "20x300x300";

    @Option(names = "--type", paramLabel = "TYPE", description = "float (default) or double")
    private String type = "float";

    @Option(
            names = "--noise",
            paramLabel = "SIZE",
            description = "The standard deviation of Gaussian noise. The pattern spans about 2.")
    private double noise;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same file.")
    private long seed = 1;

    @Override
    public Integer call() throws IOException {
        Patterns.write(Environment.current(), output, new Layout(type, shape), kind, noise, seed);
        return 0;
    }
}
