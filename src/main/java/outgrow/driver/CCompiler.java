package outgrow.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import outgrow.diagnostics.Failure;
import outgrow.distribute.Distributor;
import outgrow.driver.CompilerArguments.Argument;
import outgrow.driver.CompilerArguments.Goal;
import outgrow.driver.CompilerArguments.Kind;
import outgrow.llvm.IrModule;
import outgrow.llvm.Llvm;

/** {@code outgrow cc}: clang's front end, then our passes, then clang's optimiser, and a link with the runtime. */
public final class CCompiler {
    private static final List<String> UNSUPPORTED_LINKS = List.of("-shared", "-static", "-static-pie");

    /** Flags meant for one step reach the others too. */
    private static final String QUIET = "-Qunused-arguments";

    private final Environment environment;
    private final CompilerArguments arguments;
    private final Clang clang;
    private final Optional<Netcdf> netcdf;

    private CCompiler(Environment environment, CompilerArguments arguments) {
        this.environment = environment;
        this.arguments = arguments;
        this.clang = Clang.find(environment);
        this.netcdf = Netcdf.find(environment);
    }

    /** Throws a {@link Failure} with the exit status of whichever step failed. */
    public static void compile(Environment environment, List<String> commandLine) throws IOException {
        CCompiler compiler = new CCompiler(environment, CompilerArguments.parse(commandLine));
        if (compiler.arguments.goal() == Goal.NO_CODE || compiler.arguments.has(CompilerArguments.NO_DISTRIBUTE)) {
            compiler.leaveToClang();
            return;
        }
        try (TemporaryDirectory scratch = TemporaryDirectory.create()) {
            if (compiler.arguments.goal() == Goal.PROGRAM) {
                compiler.link(scratch.path());
            } else {
                compiler.compileEach(scratch.path());
            }
        }
    }

    private void leaveToClang() {
        Command command = clang.command()
                .with("-fopenmp", QUIET)
                .with(arguments.forClang())
                .with(headerFlags());
        if (arguments.has(CompilerArguments.NO_DISTRIBUTE)) {
            Mpi mpi = Mpi.find(environment);
            command = command.with(mpi.compileFlags());
            if (arguments.goal() == Goal.PROGRAM) {
                command = command.with(libraryFlags()).with(mpi.linkFlags());
            }
        }
        run(command);
    }

    /** Like clang, goes on to the other files after one has failed. */
    private void compileEach(Path scratch) throws IOException {
        List<Argument> sources = new ArrayList<>(arguments.ofKind(Kind.C_SOURCE));
        sources.addAll(arguments.ofKind(Kind.OTHER_SOURCE));
        if (sources.size() > 1 && arguments.output().isPresent()) {
            throw Failure.of(
                    "cannot specify -o when generating multiple output files",
                    "Compile one file at a time, or leave out -o.");
        }
        boolean assembly = arguments.goal() == Goal.ASSEMBLY;
        String extension = arguments.has("-emit-llvm") ? (assembly ? ".ll" : ".bc") : (assembly ? ".s" : ".o");
        int status = 0;
        for (Argument source : sources) {
            try {
                translate(source, arguments.output().orElse(source.stem() + extension), scratch);
            } catch (Failure failure) {
                System.err.print(failure.getMessage());
                status = failure.status();
            }
        }
        if (status != 0) {
            throw Failure.reported(status);
        }
    }

    private void link(Path scratch) throws IOException {
        UNSUPPORTED_LINKS.stream().filter(arguments::has).findFirst().ifPresent(flag -> {
            throw Failure.misuse(
                    flag + " is not supported",
                    "Link a dynamic executable, with your own libraries as static archives.");
        });
        List<String> inputs = new ArrayList<>();
        for (Argument argument : arguments.all()) {
            switch (argument.kind()) {
                case C_SOURCE, OTHER_SOURCE -> {
                    String object = scratch.resolve(inputs.size() + "-" + argument.stem() + ".o")
                            .toString();
                    translate(argument, object, scratch);
                    inputs.add(object);
                }
                case LINK, GENERAL -> inputs.addAll(argument.words());
                default -> {}
            }
        }
        Command link = clang.command()
                .with(QUIET)
                .with(inputs)
                .with("-o", arguments.output().orElse("a.out"));
        run(
                arguments.has("-r")
                        ? link
                        : link.with(libraryFlags())
                                .with(new RuntimeLibrary(environment, clang, Mpi.find(environment)).linkFlags()));
    }

    private void translate(Argument source, String output, Path scratch) throws IOException {
        String goal = arguments.goal() == Goal.ASSEMBLY ? "-S" : "-c";
        Command common = clang.command().with(arguments.wordsOf(Kind.GENERAL)).with(QUIET);
        if (source.kind() == Kind.OTHER_SOURCE) {
            run(common.with(dependencyFlags(source)).with(goal, "-o", output).with(source.words()));
            return;
        }
        Path lowered = scratch.resolve("lowered.bc");
        Path distributed = scratch.resolve("distributed.bc");
        run(common.with("-fopenmp")
                .with(headerFlags())
                .with(dependencyFlags(source))
                .with(lineTableFlags())
                .with("-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-O0-optnone")
                .with("-c", "-emit-llvm", "-o", lowered.toString())
                .with(source.words()));
        Llvm.load(clang.library(environment));
        try (IrModule module = IrModule.read(lowered)) {
            Distributor.distribute(
                    module,
                    arguments
                            .lastMatching("-O.*")
                            .filter(level -> !level.equals("-O0"))
                            .isPresent());
            module.write(distributed);
        }
        run(common.with(goal, "-o", output, "-x", "ir", distributed.toString()));
    }

    /** Errors and backtraces need source lines. */
    private List<String> lineTableFlags() {
        boolean given = arguments
                .lastMatching("-g(gdb|dwarf(-\\d)?|line-tables-only)?\\d?")
                .filter(last -> !last.endsWith("0"))
                .isPresent();
        return given ? List.of() : List.of("-gline-tables-only");
    }

    /** clang would name the dependency file and its target after our temporary file. */
    private List<String> dependencyFlags(Argument source) {
        List<String> flags = new ArrayList<>(arguments.wordsOf(Kind.DEPENDENCIES));
        String target = arguments.output().orElse(source.stem() + ".o");
        boolean asked = arguments.has("-MD") || arguments.has("-MMD");
        if (asked && flags.stream().noneMatch(flag -> flag.startsWith("-MF"))) {
            flags.addAll(List.of("-MF", CompilerArguments.withoutExtension(target) + ".d"));
        }
        if (!flags.isEmpty() && flags.stream().noneMatch(flag -> flag.startsWith("-MT") || flag.startsWith("-MQ"))) {
            flags.addAll(List.of("-MQ", target));
        }
        return flags;
    }

    private List<String> headerFlags() {
        return netcdf.map(Netcdf::compileFlags).orElse(List.of());
    }

    private List<String> libraryFlags() {
        return netcdf.filter(_ -> arguments.has("-lnetcdf"))
                .map(Netcdf::linkFlags)
                .orElse(List.of());
    }

    private void run(Command command) {
        if (arguments.has(CompilerArguments.SHOW_COMMANDS)) {
            System.err.println(command);
        }
        command.runOrFail();
    }
}
