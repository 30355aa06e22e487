package outgrow.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import outgrow.diagnostics.Failure;

/** The settings and search path that the driver works with. {@code home} holds the runtime's sources. */
public record Environment(Map<String, String> variables, Path home) {
    public static Environment current() {
        return new Environment(
                System.getenv(), Path.of(System.getProperty("outgrow.home", "")).toAbsolutePath());
    }

    /** An empty value counts as none. */
    Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
    }

    public Path cache() {
        return get("OUTGROW_CACHE")
                .map(Path::of)
                .orElseGet(() -> get("XDG_CACHE_HOME")
                        .map(Path::of)
                        .orElseGet(() -> Path.of(get("HOME").orElse(System.getProperty("user.home")), ".cache"))
                        .resolve("outgrow"))
                .toAbsolutePath();
    }

    /** As a shell would find it. */
    public Optional<Path> program(String name) {
        if (name.contains("/")) {
            return Optional.of(Path.of(name).toAbsolutePath()).filter(Environment::isProgram);
        }
        return Arrays.stream(get("PATH").orElse("").split(":"))
                .map(directory -> Path.of(directory, name).toAbsolutePath())
                .filter(Environment::isProgram)
                .findFirst();
    }

    /** The program that a setting names, if it is set. */
    Optional<Path> override(String setting) {
        return get(setting)
                .map(name -> program(name)
                        .orElseThrow(() -> Failure.misuse(
                                setting + "=" + name + " is not a program that can be run",
                                "Give the program's path, or unset " + setting + ".")));
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** Has outgrow.h and outgrow.F90. */
    Path includeDirectory() {
        return home().resolve("runtime/include");
    }
}
