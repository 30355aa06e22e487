package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** clang 22, and the rest of its LLVM installation under {@code prefix}. */
record Clang(Path program, Path prefix) {
    private static final String VERSION = "22";
    private static final String DEBIAN_PACKAGES = "apt-get install clang-22 llvm-22 libomp-22-dev";

    static Clang find(Environment environment) {
        Optional<Path> chosen = environment.override("OUTGROW_CLANG");
        if (chosen.isPresent()) {
            return at(chosen.get())
                    .orElseThrow(() -> Failure.misuse(
                            "OUTGROW_CLANG=" + chosen.get() + " is not clang " + VERSION,
                            "Name that version, or unset OUTGROW_CLANG."));
        }
        return Stream.of("clang", "clang-" + VERSION, "/usr/lib/llvm-" + VERSION + "/bin/clang")
                .flatMap(name -> environment.program(name).stream())
                .flatMap(program -> at(program).stream())
                .findFirst()
                .orElseThrow(() -> Failure.of(
                        "clang " + VERSION + " was not found",
                        "Put it on PATH, set OUTGROW_CLANG, or run: " + DEBIAN_PACKAGES));
    }

    Command command() {
        return Command.of(program);
    }

    Path library(Environment environment) {
        Optional<Path> chosen = environment.get("OUTGROW_LIBLLVM").map(Path::of);
        return chosen.map(Stream::of)
                .orElseGet(() -> Stream.of("lib", "lib64")
                        .flatMap(directory -> Stream.of("libLLVM.so.22.1", "libLLVM-22.so", "libLLVM.so")
                                .map(prefix.resolve(directory)::resolve)))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> Failure.of(
                        "libLLVM " + VERSION + " was not found "
                                + chosen.map(path -> "at " + path).orElse("under " + prefix),
                        "Set OUTGROW_LIBLLVM to the shared library, or run: " + DEBIAN_PACKAGES));
    }

    Path libclang() {
        return Stream.of("lib", "lib64")
                .flatMap(directory -> Stream.of("libclang-22.so.1", "libclang.so.22.1", "libclang.so.13", "libclang.so")
                        .map(prefix.resolve(directory)::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> Failure.of(
                        "libclang " + VERSION + " was not found under " + prefix,
                        "Run: apt-get install libclang1-22, or install conda-forge's libclang."));
    }

    Path resources() {
        return prefix.resolve("lib/clang/" + VERSION);
    }

    /** One of LLVM's binary tools, or else GNU's of the same name. */
    Optional<Path> tool(String name, Environment environment) {
        return environment
                .program(prefix.resolve("bin/llvm-" + name).toString())
                .or(() -> environment.program(name));
    }

    /** Looks at the files first, since starting clang just to ask would slow every compile. */
    private static Optional<Clang> at(Path program) {
        try {
            Path real = program.toRealPath();
            Optional<Path> resources = real.getFileName().toString().startsWith("clang")
                    ? Optional.of(real.resolveSibling("../lib/clang/" + VERSION))
                            .filter(Files::isDirectory)
                    : Optional.empty();
            return resources
                    .or(() -> Command.of(program)
                            .with("-print-resource-dir")
                            .output()
                            .map(Path::of))
                    .filter(directory -> directory.endsWith("clang/" + VERSION))
                    .map(directory ->
                            new Clang(program, directory.resolve("../../..").normalize()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The flag that defines a macro as a string. */
    static String pathMacro(String name, Path path) {
        return "-D" + name + "=\"" + path.toString().replaceAll("[\"\\\\]", "\\\\$0") + "\"";
    }
}
