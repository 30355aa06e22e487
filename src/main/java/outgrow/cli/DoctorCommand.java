package outgrow.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import outgrow.driver.Doctor;
import outgrow.driver.Environment;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        description = "Shows the tools that were found, and tries them.")
final class DoctorCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        return Doctor.examine(Environment.current(), System.out) ? 0 : 1;
    }
}
