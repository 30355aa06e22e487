package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.compress.Conversion;
import outgrow.compress.Layout;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compress",
        description =
                "Compresses a netCDF file, a CSV table or a raw array to netCDF-4, within the tolerances that you give.",
        footer = {
            "",
            "For example: outgrow compress in.nc out.nc --set 'h:abs=0.01;u,v:digits=3'",
            "`outgrow help netcdf` explains the rules."
        })
final class CompressCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "IN", description = "The file to read.")
    private Path input = Path.of("");

    @Parameters(index = "1", paramLabel = "OUT", description = "The file to write.")
    private Path output = Path.of("");

    @Option(
            names = "--set",
            paramLabel = "RULES",
            description = "As in OUTGROW_COMPRESS. Other variables are deflated, without loss.")
    private final List<String> rules = new ArrayList<>();

    @Option(
            names = "--portable",
            description = "Keeps the tolerances by rounding and deflate, which any netCDF-4 can read.")
    private boolean portable;

    @Option(names = "--explore", description = "Tries methods and tolerances, and plots them in OUT, an HTML file.")
    private boolean explore;

    @Option(
            names = {"-t", "--threads"},
            paramLabel = "N",
            description = "By default, one for each core, up to 16.")
    private int threads = Math.min(Runtime.getRuntime().availableProcessors(), 16);

    @Option(
            names = "--shape",
            paramLabel = "SHAPE",
            description = "IN is a raw array of this shape, such as 12x180x360.")
    private @Nullable String shape;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Of a raw array: float (default), double, int8 to uint64.")
    private String type = "float";

    @Override
    public Integer call() throws IOException {
        Conversion conversion = new Conversion(
                Environment.current(), input, Optional.ofNullable(shape).map(text -> new Layout(type, text)), output);
        String all = String.join(";", rules);
        if (explore == !all.matches("[;\\s]*")) {
            throw Failure.misuse(
                    "give either --set or --explore",
                    "For example: --set 'h:abs=0.01;*:range=1e-4', or --set '*:lossless'.");
        }
        if (threads < 1 || threads > 1024) {
            throw Failure.misuse("--threads " + threads + " is not valid", "Give 1 to 1024.");
        }
        if (explore) {
            conversion.explore(System.out);
        } else {
            conversion.compress(all, portable, threads, System.out);
        }
        return 0;
    }
}
