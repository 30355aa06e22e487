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
        Path plugin = directory.resolve("liboutgrow-zstd.so");
        Path stamp = directory.resolve(".built-from");
        String key = Cache.keyOf(environment, List.of());
        if (!Files.exists(plugin)
                || !Files.exists(stamp)
                || !Files.readString(stamp).equals(key)) {
            Path runtime = environment.home().resolve("runtime");
            try (TemporaryDirectory scratch = Cache.scratchIn(environment, directory)) {
                Path fresh = scratch.path().resolve("plugin");
                Clang.find(environment)
                        .command()
                        .with(
                                "-std=c11",
                                "-O2",
                                "-shared",
                                "-fPIC",
                                "-fvisibility=hidden",
                                "-DAS_PLUGIN",
                                "-I" + runtime)
                        .with(runtime.resolve("codec/zstd_filter.c").toString(), "-ldl", "-o", fresh.toString())
                        .runOrFail();
                Files.move(fresh, plugin, StandardCopyOption.ATOMIC_MOVE);
                Files.writeString(stamp, key);
            }
        }
        return directory;
    }
}
