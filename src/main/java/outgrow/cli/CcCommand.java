package outgrow.cli;

import java.util.concurrent.Callable;
import outgrow.diagnostics.Failure;
import picocli.CommandLine.Command;

/** Only the help: with arguments, {@link Main} goes straight to the compiler. */
@Command(
        name = "cc",
        customSynopsis = "outgrow cc [CLANG-FLAGS] FILE...",
        description = {
            "Compiles and links C, like clang with OpenMP on.",
            "The result runs under mpirun or srun, or alone. For make, use CC=outgrow-cc.",
            "",
            "  --no-distribute  build a program that uses MPI itself, without Outgrow's passes",
            "  --show-commands  print the commands as they are run"
        })
final class CcCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        throw Failure.misuse("no input files", "For example: outgrow cc -O2 model.c -o model");
    }
}
