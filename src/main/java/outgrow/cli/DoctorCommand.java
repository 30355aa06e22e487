package outgrow.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.driver.Doctor;
import outgrow.driver.Environment;
import outgrow.driver.Hosts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Shows the tools that were found, and tries them.")
final class DoctorCommand implements Callable<Integer> {
    @Option(
            names = "--hosts",
            arity = "0..1",
            split = ",",
            paramLabel = "HOST",
            fallbackValue = "",
            description = "Runs the trial across these nodes; without a list, across those of the Slurm allocation.")
    private @Nullable List<String> hosts;

    @Override
    public Integer call() throws IOException {
        Environment environment = Environment.current();
        return Doctor.examine(environment, System.out, Hosts.of(hosts, environment)) ? 0 : 1;
    }
}
