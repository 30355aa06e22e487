package outgrow.cli;

import java.util.concurrent.Callable;
import outgrow.diagnostics.Failure;
import picocli.CommandLine.Command;

/** Only the help: with arguments, {@link Main} goes straight to the compiler. */
@Command(
        name = "cc",
        aliases = {"c++", "fc"},
        customSynopsis = "outgrow cc|c++|fc [FLAGS] FILE...",
        description = {
            "Compiles and links C, C++ or Fortran, like clang or flang with OpenMP on.",
            "The result runs under mpirun or srun, or alone. For make, use CC=outgrow-cc, CXX=outgrow-c++ and FC=outgrow-fc.",
            "",
            "  --check-types    check the buffers of netCDF calls, and with --no-distribute of MPI calls",
            "  --check-types=unfiltered  also record objects that cannot reach such a call",
            "  --grid FILE      translate the grid language with this configuration; see `outgrow grid`",
            "  --grid-timers    time the grid's loops, whatever the configuration says",
            "  --grid-with FILE  inline loops from a source that is compiled separately",
            "  --no-distribute  use stock OpenMP and link MPI, for a program that calls MPI itself",
            "  --profile        count each loop's operations and name shared variables, for `outgrow profile`",
            "  --show-commands  print the commands as they are run",
            "  --own-netcdf-module  use a netCDF-Fortran that you built with flang, instead of Outgrow's module"
        })
final class CompileCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        throw Failure.misuse("no input files", "For example: outgrow cc -O2 model.c -o model");
    }
}
