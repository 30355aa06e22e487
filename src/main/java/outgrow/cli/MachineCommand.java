package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;
import outgrow.driver.Environment;
import outgrow.machine.Effort;
import outgrow.machine.Machine;
import outgrow.machine.Summary;
import outgrow.machine.Survey;
import outgrow.report.Json;
import outgrow.report.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "machine",
        description = "Measures this node, its network, its storage and its compilers, in about a minute.")
final class MachineCommand implements Callable<Integer> {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The JSON file, by default machine.json. The page goes beside it, as .html.")
    private Path output = Path.of("machine.json");

    @Option(names = "--quick", description = "Takes under 15 seconds, with fewer and shorter samples.")
    private boolean quick;

    @Option(
            names = "--hosts",
            paramLabel = "HOST",
            split = ",",
            description = "Measures messages between the first two, and collectives over all.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = "--directory",
            paramLabel = "DIR",
            description = "Whose storage to measure; by default the working directory's.")
    private Path directory = Path.of(".");

    @Override
    public Integer call() throws IOException {
        Path page =
                output.resolveSibling(String.valueOf(output.getFileName()).replaceFirst("(?i)\\.json$", "") + ".html");
        checkArguments(page);
        Machine machine = new Survey(
                        Environment.current(),
                        quick ? Effort.QUICK : Effort.FULL,
                        hosts,
                        directory,
                        System.err::println)
                .run();
        Summary.print(machine, System.out);
        Outputs.write(output, Json.write(machine));
        Outputs.write(page, Page.of(machine, Page.resource(Machine.class, "machine.js")));
        System.err.println("Wrote " + output + " and " + page + ".");
        return 0;
    }

    /** Before a minute is spent. */
    private void checkArguments(Path page) {
        if (output.toString().matches("(?i).*\\.html?")) {
            throw Failure.misuse(
                    "-o names the JSON file, not the page", "Give a name that ends in .json; the page goes beside it.");
        }
        Outputs.requireWritable(output);
        Outputs.requireWritable(page);
        if (!Files.isDirectory(directory)) {
            throw Failure.misuse(directory + " is not a directory", "Give --directory one that you may write to.");
        }
        if (hosts.size() == 1 || !hosts.stream().allMatch(host -> host.matches("\\w[\\w.-]*"))) {
            throw Failure.misuse(
                    "--hosts needs two names or more", "Give them with commas, as in --hosts node1,node2.");
        }
    }

    @Command(description = "Sets two machines' figures side by side.")
    void compare(
            @Parameters(paramLabel = "A.json", description = "A file from `outgrow machine`.") Path one,
            @Parameters(paramLabel = "B.json", description = "Another.") Path other) {
        Summary.compare(Machine.read(one), Machine.read(other), System.out);
    }
}
