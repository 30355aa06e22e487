package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import outgrow.diagnostics.Failure;
import outgrow.distribute.Decisions;
import outgrow.distribute.Distributor;
import outgrow.driver.CompilerArguments.Argument;
import outgrow.driver.CompilerArguments.Goal;
import outgrow.driver.CompilerArguments.Kind;
import outgrow.llvm.IrModule;
import outgrow.llvm.Llvm;
import outgrow.typecheck.TypeChecks;

/** {@code outgrow cc}, {@code c++} and {@code fc}: the front end, our passes, the optimiser, and a link with the runtime. */
public final class Compiler {
    private static final List<String> UNSUPPORTED_LINKS = List.of("-static", "-static-pie");

    private static final String FORTRAN_NETCDF = "-lnetcdff";

    /** For characters of type c or w. */
    private static final String OPEN_FILEBUF =
            "_ZNSt13basic_filebufI%1$sSt11char_traitsI%1$sEE4openEPKcSt13_Ios_Openmode";

    /** Flags that would write files, hide names and paths, or stop at a warning. */
    private static final String UNWANTED_AGAIN =
            "--?(save-(temps|stats).*|coverage|serialize-diagnostics)|-g(?!cc).*|-Werror.*"
                    + "|-f(time-trace|save-optimization-record|optimization-record|test-coverage|(debug|file)-(prefix-map|compilation-dir)).*";

    private static final Duration LONGEST_LOWERING = Duration.ofMinutes(30);

    private final Environment environment;
    private final Language language;
    private final CompilerArguments arguments;
    private final Clang clang;
    private final Optional<Netcdf> netcdf;
    private final GridSources grid;
    private final boolean distributes;
    private boolean callsNetcdf;

    private Compiler(Environment environment, Language language, CompilerArguments arguments, GridSources grid) {
        this.grid = grid;
        this.environment = environment;
        this.language = language;
        this.arguments = arguments;
        this.clang = Clang.find(environment);
        this.netcdf = Netcdf.find(environment);
        this.distributes = arguments.distributes();
    }

    /** Throws a {@link Failure} with the exit status of whichever step failed. */
    public static void compile(Environment environment, Language language, List<String> commandLine)
            throws IOException {
        CompilerArguments arguments = GridSources.forTarget(CompilerArguments.parse(commandLine));
        try (TemporaryDirectory scratch = TemporaryDirectory.create()) {
            Compiler compiler = new Compiler(
                    environment,
                    language,
                    arguments,
                    GridSources.translate(arguments, Path.of(""), scratch.path(), true));
            switch (arguments.goal()) {
                case NO_CODE -> compiler.passOn();
                case ASSEMBLY, OBJECT -> compiler.compileEach(scratch.path());
                case PROGRAM -> compiler.link(scratch.path());
            }
        }
    }

    private void passOn() throws IOException {
        FrontEnd frontEnd = frontEndFor(language);
        List<String> words = new ArrayList<>(arguments.forCompiler());
        for (Argument source : arguments.ofKind(Kind.SOURCE)) {
            Collections.replaceAll(words, source.file(), grid.wordsOf(source).getLast());
        }
        Command command = frontEnd.command().with(frontEnd.translate(words)).with(dialectFlags());
        for (Argument source : arguments.ofKind(Kind.SOURCE)) {
            command = command.with(frontEnd.includeFlags(source)).with(grid.flagsFor(source));
        }
        run(distributes ? command : command.with(Mpi.find(environment).compileFlags()));
    }

    /** Like clang, goes on to the other files after one has failed. */
    private void compileEach(Path scratch) throws IOException {
        List<Argument> sources = new ArrayList<>(arguments.ofKind(Kind.SOURCE));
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
        UNSUPPORTED_LINKS.stream()
                .filter(flag -> distributes && arguments.has(flag))
                .findFirst()
                .ifPresent(flag -> {
                    throw Failure.misuse(
                            flag + " is not supported",
                            "Link a dynamic executable. Static archives of your own code are fine.");
                });
        List<String> inputs = new ArrayList<>();
        for (Argument argument : arguments.all()) {
            switch (argument.kind()) {
                case SOURCE, OTHER_SOURCE -> {
                    String object = scratch.resolve(inputs.size() + "-" + argument.stem() + ".o")
                            .toString();
                    translate(argument, object, scratch);
                    inputs.add(object);
                }
                case LINK, GENERAL -> inputs.addAll(argument.words());
                default -> {}
            }
        }
        if (inputs.contains(FORTRAN_NETCDF) && !arguments.has(CompilerArguments.OWN_NETCDF)) {
            inputs.removeIf(FORTRAN_NETCDF::equals);
            inputs.add(FlangFrontEnd.find(environment, clang, arguments)
                    .modules()
                    .netcdfArchive()
                    .toString());
            // It has the Fortran 77 interface.
            if (netcdf.filter(Netcdf::hasFortranLibrary).isPresent() || new NetcdfLink(inputs).finds("libnetcdff.so")) {
                inputs.addAll(List.of("-Wl,--push-state,--as-needed", FORTRAN_NETCDF, "-Wl,--pop-state"));
            }
            inputs.add("-lnetcdf");
        }
        if (language == Language.FORTRAN) {
            inputs.add("-Wl,--undefined=_FortranAFlush"); // for checkpoints
            FlangFrontEnd flang = FlangFrontEnd.find(environment, clang, arguments);
            flang.modules().outgrowArchive().map(Path::toString).ifPresent(inputs::add);
            inputs.addAll(flang.runtimeFlags());
        }
        if (arguments.has("-static-libstdc++")) {
            // The runtime wraps these functions, which it can only if the library is shared. The first definition wins.
            inputs.addAll(List.of(
                    "-Wl,--undefined=" + OPEN_FILEBUF.formatted("c"),
                    "-Wl,--undefined=" + OPEN_FILEBUF.formatted("w"),
                    "-l:libstdc++.a"));
        }
        NetcdfLink netcdfLink = new NetcdfLink(inputs);
        Optional<Netcdf> layer =
                netcdf.filter(_ -> netcdfLink.namesLibrary() && mayCallNetcdf()).filter(Netcdf::isRecent);
        FrontEnd linker = frontEndFor(language);
        Command link = linker.command()
                .with(linker.translate(layer.map(found ->
                                netcdfLink.inputsWith(found.parallelLibrary(Mpi.find(environment), environment)))
                        .orElse(inputs)))
                .with("-o", arguments.output().orElse("a.out"));
        run(arguments.has("-r") ? link : link.with(libraryFlags(layer)));
    }

    /** Loading netCDF costs time and memory, and {@code outgrow run} names it for every program. */
    private boolean mayCallNetcdf() {
        boolean hasOtherCode = !arguments.ofKind(Kind.OTHER_SOURCE).isEmpty()
                || arguments.wordsOf(Kind.LINK).stream().anyMatch(word -> !word.matches("-l(m|netcdff?)|-[LW].*"));
        return distributes && !arguments.has("-shared") && !arguments.has("-r") && (callsNetcdf || hasOtherCode);
    }

    private List<String> libraryFlags(Optional<Netcdf> layer) throws IOException {
        List<String> flags = new ArrayList<>();
        netcdf.filter(_ -> layer.isPresent() || arguments.has("-lnetcdf") || arguments.has(FORTRAN_NETCDF))
                .map(Netcdf::linkFlags)
                .ifPresent(flags::addAll);
        Mpi mpi = Mpi.find(environment);
        boolean checksTypes = TypeChecker.isWantedBy(arguments);
        if (distributes) {
            RuntimeLibrary runtime = new RuntimeLibrary(environment, clang, mpi, layer, checksTypes);
            flags.addAll(arguments.has("-shared") ? runtime.libraryFlags() : runtime.programFlags());
        } else {
            if (checksTypes) {
                flags.addAll(
                        arguments.has("-shared")
                                ? TypeChecker.LIBRARY_FLAGS
                                : TypeChecker.programFlags(environment, clang, mpi));
            }
            flags.addAll(List.of("-fopenmp", "-Wl,--as-needed", "-latomic"));
            flags.addAll(mpi.bindingFlags(language));
            flags.addAll(mpi.linkFlags());
        }
        return flags;
    }

    private void translate(Argument source, String output, Path scratch) throws IOException {
        FrontEnd frontEnd = frontEndFor(source);
        // A Fortran program may have C files, and clang does not know where modules go.
        List<String> flags = arguments.ofKind(Kind.GENERAL).stream()
                .filter(flag -> frontEnd instanceof FlangFrontEnd
                        || flag.moduleDirectory().isEmpty())
                .flatMap(flag -> flag.words().stream())
                .toList();
        if (frontEnd instanceof FlangFrontEnd) {
            GfortranFlags.lostAmong(flags)
                    .forEach(flag -> System.err.println(
                            "outgrow: warning: " + flag + " is ignored, since flang has no such option"));
        }
        Command fromSource = readingSource(frontEnd, source, flags)
                .with(dependencyFlags(source))
                .with(source.kind() == Kind.SOURCE ? debugFlags(frontEnd) : List.of());
        List<String> goal = List.of(arguments.goal() == Goal.ASSEMBLY ? "-S" : "-c", "-o", output);
        if (source.kind() == Kind.OTHER_SOURCE || !distributes) {
            fromSource = fromSource.with(Mpi.find(environment).compileFlags());
        }
        if (source.kind() == Kind.OTHER_SOURCE || !(distributes || arguments.checksTypes())) {
            run(fromSource.with(goal).with(grid.wordsOf(source)));
        } else {
            Path lowered = scratch.resolve("lowered.bc");
            Path rewritten = scratch.resolve("rewritten.bc");
            run(fromSource.with(loweringFlags(frontEnd, lowered)).with(grid.wordsOf(source)));
            rewrite(lowered, rewritten);
            run(frontEnd.command()
                    .with(frontEnd.translate(flags))
                    .with(grid.flagsFor(source))
                    .with(goal)
                    .with(rewritten.toString()));
        }
        if (isUsersFile(source) && Files.isRegularFile(Path.of(output))) {
            Compilation.of(language, arguments, source).recordIn(Path.of(output));
        }
    }

    private void rewrite(Path from, Path to) throws IOException {
        Llvm.load(clang.library(environment));
        try (IrModule module = IrModule.read(from)) {
            if (arguments.checksTypes()) {
                TypeChecks.instrument(
                        module,
                        new TypeChecks.Options(!arguments.has(CompilerArguments.CHECK_TYPES_UNFILTERED), distributes));
            }
            if (distributes) {
                callsNetcdf |= Distributor.distribute(module, optionsOf(arguments), Decisions.UNHEARD)
                        .callsNetcdf();
            }
            module.write(to);
        }
    }

    /** See {@link Compilation#lower}. */
    static Command.Result lowerAgain(Environment environment, Compilation compilation, Path output) throws IOException {
        List<String> words = new ArrayList<>(compilation.words());
        words.set(words.size() - 1, compilation.source().toString());
        CompilerArguments arguments = CompilerArguments.parse(words);
        Path scratch = output.toAbsolutePath().resolveSibling(".").normalize();
        Path directory = Files.isDirectory(compilation.directory()) ? compilation.directory() : scratch;
        GridSources grid;
        try {
            grid = GridSources.translate(arguments, directory, scratch, false);
        } catch (Failure failure) {
            return new Command.Result(false, String.valueOf(failure.getMessage()));
        }
        Compiler compiler = new Compiler(environment, compilation.language(), arguments, grid);
        Llvm.load(compiler.clang.library(environment));
        return compiler.describing(output, scratch).captureIn(directory, LONGEST_LOWERING);
    }

    private Command describing(Path output, Path modules) throws IOException {
        Argument source = arguments.ofKind(Kind.SOURCE).getFirst();
        FrontEnd frontEnd = frontEndFor(source);
        List<String> flags = arguments.ofKind(Kind.GENERAL).stream()
                .filter(flag -> !flag.words().getFirst().matches(UNWANTED_AGAIN))
                .flatMap(flag -> flag.moduleDirectory().map(old -> List.of("-I" + old)).orElse(flag.words()).stream())
                .toList();
        return readingSource(frontEnd, source, flags)
                .with(distributes ? List.of() : Mpi.find(environment).compileFlags())
                .with(frontEnd instanceof FlangFrontEnd ? List.of("-J", modules.toString()) : List.of())
                .with(frontEnd.fullDebugFlags())
                .with("-w")
                .with(loweringFlags(frontEnd, output))
                .with(grid.wordsOf(source));
    }

    static Distributor.Options optionsOf(CompilerArguments arguments) {
        boolean optimising = arguments
                .lastMatching("-O.*")
                .filter(level -> !level.equals("-O0"))
                .isPresent();
        return new Distributor.Options(
                optimising,
                GfortranFlags.trapsAmong(arguments.wordsOf(Kind.GENERAL)),
                arguments.has(CompilerArguments.PROFILE));
    }

    /** netCDF's flags come first, since the user's may lead to gfortran's netcdf.mod. */
    private Command readingSource(FrontEnd frontEnd, Argument source, List<String> flags) throws IOException {
        return frontEnd.command()
                .with(frontEnd.includeFlags(source))
                .with(frontEnd.translate(flags))
                .with(grid.flagsFor(source))
                .with(dialectFlags());
    }

    private static List<String> loweringFlags(FrontEnd frontEnd, Path output) {
        List<String> flags = new ArrayList<>(frontEnd.unoptimisedIrFlags());
        flags.addAll(List.of("-c", "-emit-llvm", "-o", output.toString()));
        return flags;
    }

    /** Outgrow's own Fortran modules are compiled here too. */
    private boolean isUsersFile(Argument source) {
        Path file = Path.of(source.file()).toAbsolutePath();
        return source.kind() == Kind.SOURCE
                && Files.isRegularFile(file)
                && !file.startsWith(environment.cache())
                && !file.startsWith(environment.includeDirectory());
    }

    private FrontEnd frontEndFor(Argument source) {
        boolean fortran = source.language().equals(Optional.of(Language.FORTRAN));
        return frontEndFor(fortran ? Language.FORTRAN : language == Language.CXX ? language : Language.C);
    }

    private FrontEnd frontEndFor(Language wanted) {
        return wanted == Language.FORTRAN
                ? FlangFrontEnd.find(environment, clang, arguments)
                : new ClangFrontEnd(clang, wanted, netcdf);
    }

    /** Without the macros, outgrow.h compiles to nothing. */
    private List<String> dialectFlags() {
        String include = "-I" + environment.includeDirectory();
        List<String> flags = new ArrayList<>(
                !distributes && arguments.has("-fno-openmp") ? List.of(include) : List.of("-fopenmp", include));
        flags.addAll(distributes ? List.of("-D__OUTGROW__") : List.of());
        flags.addAll(arguments.checksTypes() ? List.of("-DOUTGROW_CHECKS_TYPES") : List.of());
        return flags;
    }

    /** Errors and backtraces need source lines, a profile the names of local variables, and type checks every type. */
    private List<String> debugFlags(FrontEnd frontEnd) {
        if (arguments.checksTypes()) {
            return frontEnd.fullDebugFlags();
        }
        if (distributes && arguments.has(CompilerArguments.PROFILE)) {
            return List.of("-g");
        }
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

    private void run(Command command) {
        if (arguments.has(CompilerArguments.SHOW_COMMANDS)) {
            System.err.println(command);
        }
        command.runOrFail();
    }
}
