package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Outgrow's HDF5 filters, as plugins for other tools. Programs that Outgrow builds have them built in. */
public final class Plugins {
    public static final String SEARCH_PATH = "HDF5_PLUGIN_PATH";

    private static final List<String> FILTERS = List.of("zstd", "bzip2", "blosc");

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

    /** The directory keeps its name across versions, since users put it in their start-up files. */
    private static Path built(Environment environment) throws IOException {
        Path directory = environment.cache().resolve("plugins");
        Path stamp = directory.resolve(".built-from");
        String key = Cache.keyOf(environment, List.of());
        if (!Files.exists(stamp) || !Files.readString(stamp).equals(key)) {
            for (String filter : FILTERS) {
                build(environment, filter, directory);
            }
            Files.writeString(stamp, key);
        }
        return directory;
    }

    private static void build(Environment environment, String filter, Path directory) throws IOException {
        Path runtime = environment.home().resolve("runtime");
        try (TemporaryDirectory scratch = Cache.scratchIn(environment, directory)) {
            Path fresh = scratch.path().resolve("plugin");
            Clang.find(environment)
                    .command()
                    .with("-std=c11", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-I" + runtime)
                    .with("-DPLUGIN_FILTER=" + filter + "_filter", runtime + "/codec/filters.c")
                    .with(runtime + "/codec/" + filter + ".c", "-ldl", "-o", fresh.toString())
                    .runOrFail();
            Files.move(fresh, directory.resolve("liboutgrow-" + filter + ".so"), StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
