package outgrow.driver;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private static final List<String> TOOL_SOURCES = List.of(
            "codec/conventions.c",
            "codec/classic_header.c",
            "codec/tool/interface.c",
            "base/rules.c",
            "base/sizes.c",
            "base/report.c");

    /** Starts the name of the file that tells which sources the plugins were built from. */
    private static final String STAMP = ".built-from";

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
        return Cache.provide(environment, directory.resolve("liboutgrow-tool.so"), scratch -> {
            List<Path> sources = Stream.concat(
                            filterSources(environment).stream(),
                            TOOL_SOURCES.stream().map(environment.home().resolve("runtime")::resolve))
                    .toList();
            List<String> objects =
                    CachedObject.compileEach(compiler(environment).with(netcdf.compileFlags()), sources, scratch);
            List<String> flags = new ArrayList<>(netcdf.linkFlags());
            flags.add("-lnetcdf");
            return link(environment, objects, flags, scratch);
        });
    }

    /** The directory keeps its name across versions, since users put it in their start-up files. */
    private static Path built(Environment environment) throws IOException {
        Path directory = environment.cache().resolve("plugins");
        Path stamp = directory.resolve(STAMP + Cache.keyOf(environment, List.of()));
        Cache.provide(environment, stamp, scratch -> {
            List<String> objects = CachedObject.compileEach(compiler(environment), filterSources(environment), scratch);
            for (String filter : FILTERS) {
                Cache.publish(
                        link(environment, objects, List.of("-DPLUGIN_FILTER=" + filter + "_filter"), scratch),
                        directory.resolve("liboutgrow-" + filter + ".so"));
            }
            try (DirectoryStream<Path> outdated = Files.newDirectoryStream(directory, STAMP + "*")) {
                for (Path other : outdated) {
                    Files.deleteIfExists(other);
                }
            }
            return Files.createFile(scratch.resolve(STAMP));
        });
        return directory;
    }

    private static List<Path> filterSources(Environment environment) throws IOException {
        Path codec = environment.home().resolve("runtime/codec");
        return Stream.concat(
                        Stream.of("bounded_filter.c", "zstd.c", "bzip2.c", "blosc.c")
                                .map(codec::resolve),
                        Cache.runtimeFiles(environment).stream()
                                .filter(file -> file.startsWith(codec.resolve("bounded"))
                                        && file.toString().endsWith(".c")))
                .toList();
    }

    private static Command compiler(Environment environment) {
        return Clang.find(environment)
                .command()
                .with("-std=c11", "-D_GNU_SOURCE", "-O2", "-fPIC", "-fvisibility=hidden")
                .with("-I" + environment.home().resolve("runtime"), Cache.installedLibrariesFlag(environment));
    }

    private static Path link(Environment environment, List<String> objects, List<String> flags, Path scratch) {
        Path library = scratch.resolve("library");
        compiler(environment)
                .with(
                        "-shared",
                        "-Wl,-Bsymbolic",
                        environment.home().resolve("runtime/codec/filters.c").toString())
                .with(objects)
                .with(flags)
                .with("-ldl", "-lm", "-o", library.toString())
                .runOrFail();
        return library;
    }
}
