package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** Outgrow's HDF5 filters, as plugins for other tools. Programs that Outgrow builds have them built in. */
public final class Plugins {
    public static final String SEARCH_PATH = "HDF5_PLUGIN_PATH";

    private static final List<String> FILTERS = List.of("bounded", "zstd", "bzip2", "blosc");

    /** Setting the search path hides the directories that HDF5 would otherwise look in. */
    private static final List<String> USUAL_DIRECTORIES =
            List.of("/usr/lib/x86_64-linux-gnu/hdf5/serial/plugins", "/usr/local/hdf5/lib/plugin");

    private Plugins() {}

    /** The words that start a tool so that it finds the plugins. Empty if it is not installed. */
    public static Optional<List<String>> commandFor(String tool, Environment environment) throws IOException {
        Optional<Path> program = environment.program(tool);
        return program.isEmpty()
                ? Optional.empty()
                : Optional.of(List.of(
                        "env",
                        SEARCH_PATH + "=" + searchPath(environment),
                        program.get().toString()));
    }

    /** The user's search path with ours after it. Builds the plugins if need be. */
    public static String searchPath(Environment environment) throws IOException {
        Stream<String> theirs = environment
                .get(SEARCH_PATH)
                .map(path -> Stream.of(path.split(":", -1)))
                .orElseGet(() -> Stream.concat(
                                environment.get("CONDA_PREFIX").stream().map(prefix -> prefix + "/lib/hdf5/plugin"),
                                USUAL_DIRECTORIES.stream())
                        .filter(directory -> Files.isDirectory(Path.of(directory))));
        return Stream.concat(theirs, Stream.of(built(environment).toString()))
                .filter(directory -> !directory.isEmpty())
                .distinct()
                .collect(Collectors.joining(":"));
    }

    /** What a C or C++ program needs to call the codec. Its plugin is also its library. */
    public static List<String> codecFlags(Environment environment) throws IOException {
        Path directory = built(environment);
        return List.of(
                "-I" + environment.home().resolve("runtime/codec/bounded"),
                "-L" + directory,
                "-Wl,-rpath," + directory,
                "-loutgrow-bounded");
    }

    /** The library behind {@code outgrow compress}, which brings the codecs and netCDF with it. */
    public static Path toolLibrary(Environment environment) throws IOException {
        Netcdf netcdf = Netcdf.find(environment)
                .filter(Netcdf::isRecent)
                .orElseThrow(() -> Failure.of(
                        "netCDF 4.9 or later was not found",
                        "Set OUTGROW_NC_CONFIG, or run: apt-get install libnetcdf-dev"));
        Path directory = environment.cache().resolve("tool").resolve(Cache.keyOf(environment, List.of(netcdf)));
        Path library = directory.resolve("liboutgrow-tool.so");
        if (!Files.exists(library)) {
            Path runtime = environment.home().resolve("runtime");
            try (TemporaryDirectory scratch = Cache.scratchIn(environment, directory)) {
                List<Path> more = Stream.of(
                                "codec/conventions.c",
                                "codec/classic_header.c",
                                "codec/tool/interface.c",
                                "base/rules.c",
                                "base/sizes.c",
                                "base/report.c")
                        .map(runtime::resolve)
                        .toList();
                List<String> objects = new ArrayList<>(objectsOfFilters(environment, scratch.path()));
                objects.addAll(compile(environment, more, netcdf.compileFlags(), scratch.path()));
                link(
                        environment,
                        objects,
                        Stream.concat(netcdf.linkFlags().stream(), Stream.of("-lnetcdf"))
                                .toList(),
                        scratch.path(),
                        library);
            }
        }
        return library;
    }

    /** The directory keeps its name across versions, since users put it in their start-up files. */
    private static Path built(Environment environment) throws IOException {
        Path directory = environment.cache().resolve("plugins");
        Path stamp = directory.resolve(".built-from");
        String key = Cache.keyOf(environment, List.of());
        if (!Files.exists(stamp) || !Files.readString(stamp).equals(key)) {
            try (TemporaryDirectory scratch = Cache.scratchIn(environment, directory)) {
                List<String> objects = objectsOfFilters(environment, scratch.path());
                for (String filter : FILTERS) {
                    Path plugin = directory.resolve("liboutgrow-" + filter + ".so");
                    link(
                            environment,
                            objects,
                            List.of("-DPLUGIN_FILTER=" + filter + "_filter"),
                            scratch.path(),
                            plugin);
                }
            }
            Files.writeString(stamp, key);
        }
        return directory;
    }

    private static List<String> objectsOfFilters(Environment environment, Path scratch) throws IOException {
        Path codec = environment.home().resolve("runtime/codec");
        List<Path> sources = Stream.concat(
                        Stream.of("bounded_filter.c", "zstd.c", "bzip2.c", "blosc.c")
                                .map(codec::resolve),
                        Cache.runtimeFiles(environment).stream()
                                .filter(file -> file.startsWith(codec.resolve("bounded"))
                                        && file.toString().endsWith(".c")))
                .toList();
        return compile(environment, sources, List.of(), scratch);
    }

    private static Command compiler(Environment environment) {
        return Clang.find(environment)
                .command()
                .with("-std=c11", "-D_GNU_SOURCE", "-O2", "-fPIC", "-fvisibility=hidden")
                .with("-I" + environment.home().resolve("runtime"), Cache.installedLibrariesFlag(environment));
    }

    private static List<String> compile(Environment environment, List<Path> sources, List<String> flags, Path scratch) {
        return sources.parallelStream()
                .map(source -> {
                    String object = scratch.resolve(source.getFileName() + ".o").toString();
                    compiler(environment)
                            .with(flags)
                            .with("-c", source.toString(), "-o", object)
                            .runOrFail();
                    return object;
                })
                .toList();
    }

    private static void link(
            Environment environment, List<String> objects, List<String> flags, Path scratch, Path library)
            throws IOException {
        Path fresh = scratch.resolve("library");
        compiler(environment)
                .with(
                        "-shared",
                        "-Wl,-Bsymbolic",
                        environment.home().resolve("runtime/codec/filters.c").toString())
                .with(objects)
                .with(flags)
                .with("-ldl", "-lm", "-o", fresh.toString())
                .runOrFail();
        Files.move(fresh, library, StandardCopyOption.ATOMIC_MOVE);
    }
}
