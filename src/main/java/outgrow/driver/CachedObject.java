package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
        if (!Files.exists(object)) {
            build(compile, files, object);
        }
        return object;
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
            Path whole = scratch.path().resolve("whole.o");
            clang.command()
                    .with("-r", "-nostdlib", "-o", whole.toString())
                    .with(parts)
                    .runOrFail();
            Command.of(objcopy).with("--localize-hidden", whole.toString()).runOrFail();
            Files.move(whole, object, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
