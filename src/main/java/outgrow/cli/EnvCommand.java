package outgrow.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import outgrow.driver.Environment;
import outgrow.driver.Plugins;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "env",
        description = "Prints what other tools need to read Outgrow's files. Use it as: eval \"$(outgrow env)\"")
final class EnvCommand implements Callable<Integer> {
    @Option(
            names = "--codec-flags",
            description = "Prints instead the compiler's flags for calling the codec from C or C++.")
    private boolean codecFlags;

    @Override
    public Integer call() throws IOException {
        if (codecFlags) {
            System.out.println(String.join(" ", Plugins.codecFlags(Environment.current())));
            return 0;
        }
        String path = Plugins.searchPath(Environment.current());
        System.out.println("export " + Plugins.SEARCH_PATH + "='" + path.replace("'", "'\\''") + "'");
        return 0;
    }
}
