package outgrow.driver;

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

    public Command mpirun(int ranks) {
        return new Launcher(environment, ranks, OptionalInt.empty()).mpirun();
    }
}
