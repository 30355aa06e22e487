package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

record FlangFrontEnd(Path flang, Environment environment, CompilerArguments arguments) implements FrontEnd {
    static Optional<Path> locate(Environment environment, Clang clang) {
        return environment
                .override("OUTGROW_FLANG")
                .or(() -> Stream.of(clang.prefix().resolve("bin/flang").toString(), "flang-22")
                        .flatMap(name -> environment.program(name).stream())
                        .findFirst());
    }

    static FlangFrontEnd find(Environment environment, Clang clang, CompilerArguments arguments) {
        return locate(environment, clang)
                .map(flang -> new FlangFrontEnd(flang, environment, arguments))
                .orElseThrow(() ->
                        Failure.of("flang 22 was not found", "Set OUTGROW_FLANG, or run: apt-get install flang-22"));
    }

    @Override
    public Command command() {
        return Command.of(flang).with("-Qunused-arguments");
    }

    @Override
    public List<String> translate(List<String> flags) {
        return GfortranFlags.forFlang(flags);
    }

    /** flang has no switch for this, but it can be told to skip every pass after the zeroth. */
    @Override
    public List<String> unoptimisedIrFlags() {
        return List.of("-mllvm", "-opt-bisect-limit=0", "-mllvm", "-opt-bisect-verbose=false");
    }

    @Override
    public List<String> fullDebugFlags() {
        return List.of("-g");
    }

    @Override
    public List<String> includeFlags(CompilerArguments.Argument source) throws IOException {
        List<String> flags = new ArrayList<>(new OpenMpModule(environment, flang).includeFlags());
        if (!arguments.has(CompilerArguments.OWN_NETCDF)) {
            flags.addAll(modules().includeFlags(Path.of(source.file())));
        }
        if (!arguments.distributes()) {
            flags.addAll(new MpiModule(environment, flang).includeFlags());
        }
        return flags;
    }

    /** conda-forge packages flang's runtime apart, and has a shared one too, which a program would not find. */
    List<String> runtimeFlags() throws IOException {
        Path prefix = flang.toRealPath().resolveSibling("..").normalize();
        boolean lacking = Files.isDirectory(prefix.resolve("conda-meta"))
                && !Files.exists(prefix.resolve("lib/clang/22/lib/x86_64-unknown-linux-gnu/libflang_rt.runtime.a"));
        if (lacking) {
            throw Failure.of(
                    flang + " has no runtime library to link with",
                    "Run: conda install --prefix " + prefix + " --channel conda-forge flang-rt_linux-64=22");
        }
        return List.of("-static-libflangrt");
    }

    FortranModules modules() {
        return new FortranModules(environment, flang, arguments.distributes());
    }
}
