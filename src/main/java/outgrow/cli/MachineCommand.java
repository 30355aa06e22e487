package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;
import outgrow.driver.Environment;
import outgrow.driver.Hosts;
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
            arity = "0..1",
            split = ",",
            paramLabel = "HOST",
            fallbackValue = "",
            description = "Measures messages between the first two, and collectives over all. Without a list, these"
                    + " are the nodes of the Slurm allocation.")
    private @Nullable List<String> hosts;

    @Option(
            names = "--directory",
            paramLabel = "DIR",
            description = "Whose storage to measure; by default the working directory's.")
    private Path directory = Path.of(".");

    @Override
    public Integer call() throws IOException {
        Path page =
                output.resolveSibling(String.valueOf(output.getFileName()).replaceFirst("(?i)\\.json$", "") + ".html");
        Environment environment = Environment.current();
        List<String> nodes = Hosts.of(hosts, environment);
        checkArguments(page, nodes);
        Machine machine = new Survey(
                        environment, quick ? Effort.QUICK : Effort.FULL, nodes, directory, System.err::println)
                .run();
        Summary.print(machine, System.out);
        Outputs.write(output, Json.write(machine));
        Outputs.write(page, Page.of(machine, Page.resource(Machine.class, "machine.js")));
        System.err.println("Wrote " + output + " and " + page + ".");
        return 0;
    }

    /** Before a minute is spent. */
    private void checkArguments(Path page, List<String> nodes) {
        if (output.toString().matches("(?i).*\\.html?")) {
            throw Failure.misuse(
                    "-o names the JSON file, not the page", "Give a name that ends in .json; the page goes beside it.");
        }
        Outputs.requireWritable(output);
        Outputs.requireWritable(page);
        if (!Files.isDirectory(directory)) {
            throw Failure.misuse(directory + " is not a directory", "Give --directory one that you may write to.");
        }
        if (nodes.size() == 1) {
            throw Failure.misuse(
                    "--hosts needs two names or more, and has only " + nodes.getFirst(),
                    "Name or allocate a second node, or leave out --hosts to measure within this one.");
        }
    }

    @Command(description = "Sets two machines' figures side by side.")
    void compare(
            @Parameters(paramLabel = "A.json", description = "A file from `outgrow machine`.") Path one,
            @Parameters(paramLabel = "B.json", description = "Another.") Path other) {
        Summary.compare(Machine.read(one), Machine.read(other), System.out);
    }
}
