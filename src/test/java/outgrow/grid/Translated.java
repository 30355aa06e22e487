package outgrow.grid;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import outgrow.grid.config.Configuration;
import outgrow.testing.Shell;

/** Translates in this process, and builds with the stock compilers, which is quick enough for many small programs. */
record Translated(Shell shell, Translator translator, List<Path> sources) {
    /** {@code files} are names and texts in turn. */
    static Translated of(Path directory, String configuration, String... files) {
        Shell shell = Shell.in(directory);
        List<Path> sources = IntStream.range(0, files.length / 2)
                .mapToObj(i -> shell.write(files[2 * i], files[2 * i + 1]))
                .toList();
        return new Translated(
                shell,
                new Translator(Configuration.read(shell.write("grid.toml", configuration)), sources, List.of()),
                sources);
    }

    /** Of all files. */
    String text() {
        return translator.translations(true).stream()
                .map(Translator.Translation::text)
                .collect(Collectors.joining());
    }

    Path build(String... flags) {
        Shell out = Shell.in(shell.directory().resolve("translated"));
        try {
            for (Path source : sources) {
                Files.write(out.directory().resolve(source.getFileName()), Files.readAllBytes(source));
            }
            for (Translator.Translation translation : translator.translations(true)) {
                Files.write(out.directory().resolve(translation.file().getFileName()), translation.bytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> names = sources.stream()
                .map(source -> source.getFileName().toString())
                .filter(name -> !name.endsWith(".h"))
                .toList();
        (names.getFirst().endsWith(".c")
                        ? out.clang(
                                "-fopenmp",
                                "-Wall",
                                "-Wextra",
                                "-Werror",
                                "-Wno-pass-failed",
                                "-Wno-unknown-pragmas",
                                List.of(flags),
                                names,
                                "-lm")
                        : out.run(
                                System.getenv().getOrDefault("OUTGROW_FLANG", "flang-22"),
                                "-fopenmp",
                                "-cpp",
                                List.of(flags),
                                names))
                .expectSuccess();
        return out.directory().resolve("a.out");
    }

    /** What it prints with three threads. */
    String output() {
        return shell.with("OMP_NUM_THREADS", 3).run(build()).expectSuccess().strip();
    }
}
