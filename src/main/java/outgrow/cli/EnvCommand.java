package outgrow.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import outgrow.driver.Environment;
import outgrow.driver.Plugins;
import picocli.CommandLine.Command;

@Command(
        name = "env",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        description = "Prints what other tools need to read Outgrow's files. Use it as: eval \"$(outgrow env)\"")
final class EnvCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        String path = Plugins.searchPath(Environment.current());
        System.out.println("export " + Plugins.SEARCH_PATH + "='" + path.replace("'", "'\\''") + "'");
        return 0;
    }
}
