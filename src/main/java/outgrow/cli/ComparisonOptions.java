package outgrow.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Plugins;
import outgrow.verify.Comparison;
import outgrow.verify.Tolerance;
import picocli.CommandLine.Option;

/** What counts as the same results. */
final class ComparisonOptions {
    @Option(
            names = "--tolerance",
            paramLabel = "REL",
            defaultValue = "1e-9",
            description = "The relative difference that floating-point numbers may have. By default, 1e-9.")
    private double tolerance;

    @Option(
            names = "--ignore",
            paramLabel = "REGEX",
            description = "Skips lines that contain a match. May be repeated.")
    private final List<Pattern> ignored = new ArrayList<>();

    Comparison comparison(Environment environment) throws IOException {
        if (!(tolerance >= 0 && tolerance < 1)) {
            throw Failure.misuse("--tolerance must be at least 0 and less than 1", "For example: --tolerance 1e-6");
        }
        return new Comparison(new Tolerance(tolerance), ignored, Plugins.commandFor("ncdump", environment));
    }
}
