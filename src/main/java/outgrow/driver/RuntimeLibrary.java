package outgrow.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The C runtime. It is built on first use against the user's MPI, and kept in a cache. */
final class RuntimeLibrary {
    /** The linker script knows the object by this name. */
    private static final String OBJECT = "outgrow-runtime.o";

    private static final List<String> NETCDF_LAYER = List.of("netcdf", "codec");

    private final Environment environment;
    private final Clang clang;
    private final Mpi mpi;
    private final Optional<Netcdf> netcdf;
    private final boolean checksTypes;
    private final Path sources;

    /** Without {@code netcdf} it lacks that layer. */
    RuntimeLibrary(Environment environment, Clang clang, Mpi mpi, Optional<Netcdf> netcdf, boolean checksTypes) {
        this.checksTypes = checksTypes;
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
        List<Path> left = new ArrayList<>(Stream.of(
                        "codec/tool", MpiTracer.DIRECTORY, checksTypes ? TypeChecker.MPI_LAYER : TypeChecker.DIRECTORY)
                .map(sources::resolve)
                .toList());
        NETCDF_LAYER.stream()
                .filter(_ -> netcdf.isEmpty())
                .map(sources::resolve)
                .forEach(left::add);
        return new CachedObject(environment, clang, mpi)
                .of(OBJECT, compileCommand(), file -> left.stream().noneMatch(file::startsWith));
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
}
