package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** The C runtime. It is built on first use against the user's MPI, and kept in a cache. */
final class RuntimeLibrary {
    /** The linker script knows the object by this name. */
    private static final String OBJECT = "outgrow-runtime.o";

    private static final List<String> NETCDF_LAYER = List.of("netcdf", "codec");

    private final Environment environment;
    private final Clang clang;
    private final Mpi mpi;
    private final Optional<Netcdf> netcdf;
    private final Path sources;

    /** Without {@code netcdf} it lacks that layer. */
    RuntimeLibrary(Environment environment, Clang clang, Mpi mpi, Optional<Netcdf> netcdf) {
        this.environment = environment;
        this.clang = clang;
        this.mpi = mpi;
        this.netcdf = netcdf;
        this.sources = environment.home().resolve("runtime");
    }

    /** A shared library finds the runtime in the program that loads it. */
    List<String> libraryFlags() {
        return Stream.of(
                        script("outgrow-library.ld"),
                        script("outgrow.ld"),
                        List.of("-fuse-ld=bfd", "-Wl,--build-id,-z,undefs"))
                .flatMap(List::stream)
                .toList();
    }

    /** What a program's link needs after its own objects. Builds the runtime if need be. */
    List<String> programFlags() throws IOException {
        List<String> flags = new ArrayList<>(List.of(object().toString()));
        flags.addAll(script("outgrow.ld"));
        // Binding at start-up keeps the dynamic loader out of the fault handler.
        flags.addAll(List.of("-no-pie", "-fuse-ld=bfd", "-Wl,--wrap=__libc_start_main,--build-id,-z,now"));
        netcdf.ifPresent(_ -> flags.add("-Wl,--export-dynamic-symbol=H5D*"));
        netcdf.ifPresent(_ -> flags.add("-lm"));
        flags.addAll(mpi.linkFlags());
        flags.addAll(List.of("-pthread", "-Wl,--push-state,--as-needed", "-ldl", "-latomic", "-Wl,--pop-state"));
        return flags;
    }

    private List<String> script(String name) {
        return List.of("-Xlinker", "-T", "-Xlinker", sources.resolve(name).toString());
    }

    private Path object() throws IOException {
        Command compile = compileCommand();
        // An MPI that is upgraded in place shows in its wrapper's date.
        String key = Cache.keyOf(environment, List.of(compile, mpi, Files.getLastModifiedTime(mpi.wrapper())));
        Path object = environment.cache().resolve("runtime").resolve(key).resolve(OBJECT);
        if (!Files.exists(object)) {
            build(
                    compile,
                    Cache.runtimeFiles(environment).stream()
                            .filter(file -> file.toString().endsWith(".c"))
                            .filter(file -> !file.startsWith(sources.resolve("codec/tool")))
                            .filter(file -> !file.startsWith(sources.resolve(MpiTracer.DIRECTORY)))
                            .filter(file -> netcdf.isPresent()
                                    || NETCDF_LAYER.stream()
                                            .map(sources::resolve)
                                            .noneMatch(file::startsWith))
                            .toList(),
                    object);
        }
        return object;
    }

    /** The medium code model lets the runtime reach the end of a program's static arrays, however large. */
    private Command compileCommand() {
        Command command = clang.command()
                .with("-std=c11", "-D_GNU_SOURCE", "-O2", "-fno-pic", "-mcmodel=medium", "-fvisibility=hidden")
                .with("-fno-builtin-malloc", "-fno-builtin-calloc", "-U_FORTIFY_SOURCE", "-I" + sources)
                .with(Cache.installedLibrariesFlag(environment))
                .with(mpi.compileFlags())
                .with(netcdf.map(_ -> List.of("-DWITH_NETCDF")).orElse(List.of()))
                .with(netcdf.map(Netcdf::compileFlags).orElse(List.of()));
        return clang.tool("addr2line", environment)
                .map(tool -> command.with(Clang.pathMacro("SYMBOLIZER", tool)))
                .orElse(command);
    }

    private void build(Command compile, List<Path> files, Path object) throws IOException {
        Path objcopy = clang.tool("objcopy", environment)
                .orElseThrow(() -> Failure.of("objcopy was not found", "Install binutils, or LLVM's tools."));
        try (TemporaryDirectory scratch = Cache.scratchIn(environment, object.resolveSibling(""))) {
            List<String> parts = IntStream.range(0, files.size())
                    .parallel()
                    .mapToObj(i -> {
                        String part = scratch.path().resolve(i + ".o").toString();
                        compile.with("-c", files.get(i).toString(), "-o", part).runOrFail();
                        return part;
                    })
                    .toList();
            Path whole = scratch.path().resolve(OBJECT);
            clang.command()
                    .with("-r", "-nostdlib", "-o", whole.toString())
                    .with(parts)
                    .runOrFail();
            Command.of(objcopy).with("--localize-hidden", whole.toString()).runOrFail();
            Files.move(whole, object, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
