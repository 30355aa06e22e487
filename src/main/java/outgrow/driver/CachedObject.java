package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import outgrow.diagnostics.Failure;

/** Some of the runtime's sources as one object, in which only the exported names are visible. It is built on first use. */
record CachedObject(Environment environment, Clang clang, Mpi mpi) {
    Path of(String name, Command compile, Predicate<Path> wanted) throws IOException {
        List<Path> files = Cache.runtimeFiles(environment).stream()
                .filter(file -> file.toString().endsWith(".c"))
                .filter(wanted)
                .toList();
        // An MPI that is upgraded in place shows in its wrapper's date.
        String key = Cache.keyOf(environment, List.of(compile, files, mpi, Files.getLastModifiedTime(mpi.wrapper())));
        Path object = environment.cache().resolve("runtime").resolve(key).resolve(name);
        return Cache.provide(environment, object, scratch -> build(compile, files, scratch));
    }

    private Path build(Command compile, List<Path> files, Path scratch) {
        Path objcopy = clang.tool("objcopy", environment)
                .orElseThrow(() -> Failure.of("objcopy was not found", "Install binutils, or LLVM's tools."));
        Path whole = scratch.resolve("whole.o");
        clang.command()
                .with("-r", "-nostdlib", "-o", whole.toString())
                .with(compileEach(compile, files, scratch))
                .runOrFail();
        Command.of(objcopy).with("--localize-hidden", whole.toString()).runOrFail();
        return whole;
    }

    /** On all cores. Returns the objects. */
    static List<String> compileEach(Command compile, List<Path> sources, Path scratch) {
        return IntStream.range(0, sources.size())
                .parallel()
                .mapToObj(i -> {
                    String object = scratch.resolve(i + ".o").toString();
                    compile.with("-c", sources.get(i).toString(), "-o", object).runOrFail();
                    return object;
                })
                .toList();
    }
}
