package outgrow.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import outgrow.cli.JobOptions.Job;
import outgrow.driver.Environment;
import outgrow.driver.Launcher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        customSynopsis = "outgrow run -n RANKS [-t THREADS] SOURCE... [FLAGS] | PROGRAM [-- ARGUMENTS]",
        description =
                "Builds a program if it is given as source (with -O2, libm and netCDF), and starts it with mpirun or srun.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private final JobOptions options = new JobOptions();

    @Override
    public Integer call() throws IOException {
        Job job = options.job();
        return new Launcher(Environment.current(), job.ranks(), job.threads()).run(job.what(), job.arguments());
    }
}
