package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The library that traces a program which calls MPI itself. It is built on first use against the user's MPI. */
public final class MpiTracer {
    static final String DIRECTORY = "pmpi";

    private static final String LIBRARY = "liboutgrow-trace.so";
    private static final List<String> SHARED_SOURCES = List.of(
            "trace/activity.c",
            "trace/allocations.c",
            "trace/hardware.c",
            "trace/recorder.c",
            "trace/stacks.c",
            "os/file_map.c",
            "base/counter_choice.c",
            "base/sizes.c");

    private MpiTracer() {}

    /** As NAME=VALUE. LD_PRELOAD cannot hold a path with a space, so the library is found by the search path. */
    public static List<String> settings(Environment environment) throws IOException {
        return List.of(
                "LD_PRELOAD=" + LIBRARY
                        + environment.get("LD_PRELOAD").map(":"::concat).orElse(""),
                "LD_LIBRARY_PATH=" + directory(environment)
                        + environment.get("LD_LIBRARY_PATH").map(":"::concat).orElse(""));
    }

    private static Path directory(Environment environment) throws IOException {
        Mpi mpi = Mpi.find(environment);
        Path sources = environment.home().resolve("runtime");
        Command compile = Clang.find(environment)
                .command()
                .with(
                        "-std=c11",
                        "-D_GNU_SOURCE",
                        "-O2",
                        "-shared",
                        "-fPIC",
                        "-fvisibility=hidden",
                        "-fno-builtin",
                        "-I" + sources)
                .with(mpi.compileFlags())
                .with(Stream.concat(
                                SHARED_SOURCES.stream().map(sources::resolve),
                                Cache.runtimeFiles(environment).stream()
                                        .filter(file -> file.startsWith(sources.resolve(DIRECTORY))
                                                && file.toString().endsWith(".c")))
                        .map(Path::toString)
                        .toList())
                .with(mpi.linkFlags())
                .with("-pthread", "-ldl", "-Wl,-z,now");
        Path directory = environment
                .cache()
                .resolve("tracer")
                .resolve(Cache.keyOf(environment, List.of(compile, Files.getLastModifiedTime(mpi.wrapper()))));
        Cache.provide(environment, directory.resolve(LIBRARY), scratch -> {
            compile.with("-o", scratch.resolve(LIBRARY).toString()).runOrFail();
            return scratch.resolve(LIBRARY);
        });
        return directory;
    }
}
