package outgrow.compress;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;
import outgrow.driver.Environment;

/** The commands on files. {@code layout} is given for a raw input. */
public record Conversion(Environment environment, Path input, Optional<Layout> layout, Path output) {
    public void compress(String rules, boolean portable, int threads, PrintStream out) throws IOException {
        Native library = new Native(environment);
        if (library.call("outgrow_tool_check", rules) == 0) {
            throw Failure.reported(2);
        }
        try (Output result = new Output(output);
                NetcdfFile source = open(library, result)) {
            Plan.requireMatches(rules, source);
            long before = Files.size(input);
            List<Tally> tallies = new Rewriter(source, rules, portable, threads).writeTo(result.draft(), output);
            result.finish();
            Tally.print(tallies, out);
            out.printf(
                    Locale.ROOT,
                    "%s: %d bytes, from %d; ratio %.2f%n",
                    output,
                    Files.size(output),
                    before,
                    (double) before / Files.size(output));
        }
    }

    /** The output's name tells its format. {@code wanted} picks the variable for a table or a raw array. */
    public void decompress(Optional<String> wanted) throws IOException {
        Native library = new Native(environment);
        try (Output result = new Output(output);
                NetcdfFile source = open(library, result)) {
            if (hasExtension(output, "csv")) {
                CsvWriter.write(choose(source, wanted, true), result.draft());
            } else if (hasExtension(output, "raw|bin|dat|f32|f64")) {
                RawArray.write(choose(source, wanted, false).getFirst(), result.draft());
            } else if (hasExtension(output, "tsv")) {
                throw Failure.misuse("tables are written with commas", "Give the result a name that ends in .csv.");
            } else if (wanted.isPresent()) {
                throw Failure.misuse("--variable is for a .csv or .raw result", "Leave it out, or rename the result.");
            } else {
                new Rewriter(source, "", false, 1).writeTo(result.draft(), output);
            }
            result.finish();
        }
    }

    public void explore(PrintStream out) throws IOException {
        if (!hasExtension(output, "html?")) {
            throw Failure.misuse(
                    "--explore writes a page, not " + output, "Give the result a name that ends in .html.");
        }
        Native library = new Native(environment);
        try (Output result = new Output(output);
                NetcdfFile source = open(library, result)) {
            Files.writeString(
                    result.draft(),
                    Plots.page(
                            input.toString(),
                            Explorer.explore(source, result.scratch().resolveSibling("."), out)));
            result.finish();
        }
    }

    private NetcdfFile open(Native library, Output result) throws IOException {
        new InputFile(input, NetcdfFile.INPUTS).require();
        if (!Files.isRegularFile(input)) {
            throw Failure.misuse(input + " is not a regular file", NetcdfFile.INPUTS);
        }
        if (layout.isEmpty() && !hasExtension(input, "csv|tsv")) {
            return whole(NetcdfFile.open(library, input, input));
        }
        try (NetcdfFile staged = NetcdfFile.create(library, result.scratch(), output, NetcdfFile.NETCDF4)) {
            if (layout.isPresent()) {
                RawArray.read(input, layout.get(), staged);
            } else {
                CsvReader.read(input, staged);
            }
        }
        return NetcdfFile.open(library, result.scratch(), input);
    }

    /** netCDF would read zeros for what a classic file lacks. */
    private NetcdfFile whole(NetcdfFile file) {
        if (!file.isNetcdf4() && file.library().call("outgrow_tool_is_truncated", input, file.id()) != 0) {
            throw Failure.of(input + " has been cut short", "Copy or download it again.");
        }
        return file;
    }

    private static List<Variable> choose(NetcdfFile file, Optional<String> wanted, boolean mayBeColumns) {
        List<Variable> numeric = file.variables().stream()
                .filter(each -> each.element().isPresent())
                .toList();
        List<Variable> chosen = numeric.stream()
                .filter(each -> wanted.map(name ->
                                List.of(each.path(), each.path().substring(1)).contains(name))
                        .orElse(true))
                .toList();
        if (chosen.size() != 1 && !(mayBeColumns && CsvWriter.areColumns(chosen))) {
            throw Failure.misuse(
                    wanted.map(name -> file.label() + " has no numeric variable " + name)
                            .orElse("this format holds one variable"),
                    "Give --variable and one of: "
                            + numeric.stream()
                                    .map(each -> each.path().substring(1))
                                    .collect(Collectors.joining(", ")) + ".");
        }
        return chosen;
    }

    private static boolean hasExtension(Path path, String extensions) {
        return path.toString().matches("(?is).*\\.(" + extensions + ")");
    }
}
