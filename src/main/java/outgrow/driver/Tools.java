package outgrow.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The stock tools, for other code than the user's. */
public record Tools(Environment environment) {
    public Command clang() {
        return Clang.find(environment).command();
    }

    /** One of LLVM's, or else GNU's of the same name. */
    public Optional<Command> binaryTool(String name) {
        return Clang.find(environment).tool(name, environment).map(Command::of);
    }

    /** What follows the sources of a program that calls MPI. */
    public List<String> mpiFlags() {
        Mpi mpi = Mpi.find(environment);
        return Stream.concat(mpi.compileFlags().stream(), mpi.linkFlags().stream())
                .toList();
    }

    public Path libclang() {
        return Clang.find(environment).libclang();
    }

    /** The start of a command for libclang. It finds Outgrow's headers, and those of MPI if there is one. */
    public List<String> parserWords() {
        Clang clang = Clang.find(environment);
        List<String> words = new ArrayList<>(List.of(
                clang.program().toString(),
                "-resource-dir",
                clang.resources().toString(),
                "-isystem",
                environment.includeDirectory().toString()));
        if (environment.program("mpicc").isPresent()
                || environment.get("OUTGROW_MPICC").isPresent()) {
            Mpi.find(environment).compileFlags().forEach(flag -> words.add(flag.replaceFirst("^-I", "-isystem")));
        }
        return words;
    }

    /** One of the headers that programs include. */
    public Path header(String name) {
        return environment.includeDirectory().resolve(name);
    }

    /** With a bound rank on each host, or without hosts with unbound ranks on one node. */
    public Command mpirun(int ranks, List<String> hosts) {
        return new Launcher(environment, ranks, OptionalInt.empty()).mpirunForTiming(hosts);
    }

    /** What to check when a program has failed under {@link #mpirun}. */
    public String mpirunRemedy() {
        return Launcher.remedy(environment);
    }
}
