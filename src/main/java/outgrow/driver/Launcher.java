package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import outgrow.diagnostics.Failure;

/** {@code outgrow run}: builds a program if it is given as source, and starts it with mpirun or srun. */
public record Launcher(Environment environment, int ranks, OptionalInt threads) {
    /** As in the runtime. */
    private static final long LINK_SECONDS = 30;

    /** {@code what} is one program, or else sources and compiler flags. Returns the program's exit status. */
    public int run(List<String> what, List<String> programArguments) throws IOException {
        if (Language.ofSources(what).isEmpty()) {
            return new Command(command(existingProgram(what), programArguments)).run();
        }
        try (TemporaryDirectory scratch = TemporaryDirectory.forPrograms(environment)) {
            return new Command(command(build(what, scratch.path()), programArguments)).run();
        }
    }

    /** Builds sources, with any flags among them, into a directory. Returns the program. */
    public Path build(List<String> what, Path directory) throws IOException {
        Language language = Language.ofSources(what).orElseThrow();
        String first = what.stream()
                .filter(word -> Language.ofSources(List.of(word)).isPresent())
                .findFirst()
                .orElseThrow();
        Path program = directory.resolve(
                CompilerArguments.withoutExtension(Path.of(first).getFileName().toString()));
        List<String> commandLine = new ArrayList<>(List.of("-O2", "-o", program.toString()));
        if (language == Language.FORTRAN && what.stream().noneMatch(word -> word.startsWith("-J"))) {
            commandLine.addAll(List.of("-J", directory.toString()));
        }
        commandLine.addAll(what);
        commandLine.addAll(List.of("-Wl,--as-needed", "-lm"));
        Netcdf.find(environment).ifPresent(_ -> commandLine.add("-lnetcdf"));
        for (String word : what) {
            if (Language.ofFile(word).equals(Optional.of(Language.FORTRAN))
                    && FortranModules.netcdfMayBeUsedBy(Path.of(word))) {
                commandLine.add("-lnetcdff");
            }
        }
        Compiler.compile(environment, language, commandLine);
        return program;
    }

    /** Each rank gets the settings, which are NAME=VALUE. Returns the program's exit status. */
    public int runWith(List<String> settings, Path program, List<String> programArguments) {
        // env would take a program with = in its path for one more setting.
        return mpirun().with("env")
                .with(settings)
                .with("sh", "-c", "exec \"$0\" \"$@\"", program.toString())
                .with(programArguments)
                .run();
    }

    public Path existingProgram(List<String> what) {
        String name = what.getFirst();
        if (what.size() > 1) {
            throw Failure.misuse(
                    "unexpected '" + what.get(1) + "' after the program", "Put the program's own arguments after --.");
        }
        return environment
                .program(
                        Files.exists(Path.of(name))
                                ? Path.of(name).toAbsolutePath().toString()
                                : name)
                .orElseThrow(() -> Failure.misuse(
                        name + " is neither a source file nor a program that can be run",
                        "Name a C, C++ or Fortran file, or a program built by `outgrow cc`."));
    }

    /** The words that start a program on the ranks. */
    public List<String> command(Path program, List<String> programArguments) {
        return mpirun().with(program.toString()).with(programArguments).words();
    }

    /** The launcher with its options. */
    public Command mpirun() {
        Command command = srun(environment).map(this::underSlurm).orElseGet(this::underMpi);
        return threads.isEmpty()
                ? command
                : new Command(List.of("env", "OMP_NUM_THREADS=" + threads.getAsInt())).with(command.words());
    }

    /** With a rank on each host, in their order. Without hosts, the launcher places the ranks. */
    Command mpirunOn(List<String> hosts) {
        if (hosts.isEmpty()) {
            return mpirun();
        }
        String list = String.join(",", hosts);
        return srun(environment).isEmpty()
                ? mpirun().with("-host", list)
                : mpirun().with("--distribution=arbitrary", "--nodelist", list);
    }

    Command mpirunForTiming(List<String> hosts) {
        if (srun(environment).isEmpty()) {
            return mpirunOn(hosts).with("--bind-to", hosts.isEmpty() ? "none" : "core");
        }
        return hosts.isEmpty()
                ? mpirun().with("--nodes=1", "--overcommit", "--cpu-bind=none")
                : mpirunOn(hosts).with("--cpu-bind=cores");
    }

    /** What to check when a program that is known to work has failed on the ranks. */
    static String remedy(Environment environment) {
        String launcher = srun(environment).isPresent()
                ? "If MPI did not start, set SLURM_MPI_TYPE to one of `srun --mpi=list`, or OUTGROW_MPIRUN=mpirun. Otherwise"
                        + " check that `srun hostname` works"
                : "Check that `mpirun hostname` works";
        return launcher + ", and that all nodes see " + environment.cache() + " and the same libraries.";
    }

    /** Empty outside an allocation, or if the user has chosen the launcher. */
    static Optional<Path> srun(Environment environment) {
        return environment
                .get("SLURM_JOB_ID")
                .filter(_ -> environment.get("OUTGROW_MPIRUN").isEmpty())
                .flatMap(_ -> environment.program("srun"));
    }

    private Command underSlurm(Path srun) {
        // Some versions of srun do not inherit the job's cores for each task.
        Optional<String> cores = threads.stream()
                .mapToObj(Integer::toString)
                .findFirst()
                .or(() -> environment.get("SLURM_CPUS_PER_TASK"));
        return Command.of(srun)
                .with("-n", Integer.toString(ranks), "--kill-on-bad-exit=1")
                .with(cores.map("--cpus-per-task="::concat).stream().toList());
    }

    private Command underMpi() {
        Path mpirun = Mpi.find(environment).launcher(environment);
        Command command = Command.of(mpirun).with("-n", Integer.toString(ranks));
        if (Mpi.versionOf(mpirun)
                .filter(version -> version.matches(".*(Open MPI|OpenRTE).*"))
                .isPresent()) {
            // Without the second, Open MPI lingers for seconds after a rank has failed.
            command = command.with("--oversubscribe", "--mca", "odls_base_sigkill_timeout", "0");
            command = command.with(keepaliveFlags());
            if (System.getProperty("user.name").equals("root")) {
                command = command.with("--allow-run-as-root");
            }
            if (threads.orElse(1) > 1) {
                command = command.with("--bind-to", "none"); // or a rank's threads would share one core
            }
        }
        return command;
    }

    /** mpirun must miss a lost node before the ranks do. Afterwards it would try for many minutes to stop that node. */
    private List<String> keepaliveFlags() {
        long timeout = environment
                .get("OUTGROW_LINK_TIMEOUT")
                .map(text -> text.strip().replaceFirst("\\..*", ""))
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Long::parseLong)
                .orElse(LINK_SECONDS);
        String interval = Integer.toString(Math.clamp(timeout / 6, 1, Short.MAX_VALUE));
        String name = "oob_tcp_keepalive_";
        return List.of(
                "--mca", name + "time", interval, "--mca", name + "intvl", interval, "--mca", name + "probes", "3");
    }
}
