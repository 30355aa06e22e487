package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Spelling;
import outgrow.driver.GridSources;
import outgrow.grid.Translator;
import picocli.CommandLine.Option;

/** A configuration, and sources or directories of them with their compiler flags. */
final class GridOptions extends CompilerWords {
    private static final int MOST_FILES = 20_000;

    /** A source, and its name in a translated tree. */
    record Named(Path file, Path relative) {}

    @Option(names = "--grid", required = true, paramLabel = "CONFIG.toml", description = "The grid's configuration.")
    private Path configuration = Path.of("");

    Translator translator(List<Named> files) {
        return GridSources.translatorFor(
                configuration, flags(), files.stream().map(Named::file).toList());
    }

    private List<String> flags() {
        return IntStream.range(0, words.size())
                .filter(this::isFlag)
                .mapToObj(words::get)
                .toList();
    }

    private boolean isFlag(int i) {
        return words.get(i).startsWith("-") || (i > 0 && words.get(i - 1).matches("-[IDUJ]|-iquote"));
    }

    /** All that a directory holds, apart from hidden files and {@code output}. */
    List<Named> files(Optional<Path> output) throws IOException {
        for (String flag : flags()) {
            if (flag.matches("--(?!std|sysroot|gcc-|target|grid-|no-distribute|profile|check-types)[a-z].*")) {
                throw Failure.misuse(
                        "unknown option '" + flag + "'",
                        Spelling.suggest(flag, command.optionsMap().keySet()));
            }
        }
        List<Named> files = new ArrayList<>();
        for (Path path : IntStream.range(0, words.size())
                .filter(i -> !isFlag(i))
                .mapToObj(i -> Path.of(words.get(i)))
                .toList()) {
            if (!Files.exists(path)) {
                throw Failure.misuse(
                        "cannot read " + path + ": it does not exist",
                        "Name C or Fortran files, or directories of them.");
            }
            Path root = Files.isDirectory(path) ? path : path.resolveSibling("");
            try (Stream<Path> found = Files.walk(path)) {
                found.filter(Files::isRegularFile)
                        .filter(file -> output.filter(out -> !file.equals(path)
                                        && absolute(file).startsWith(absolute(out))
                                        && !absolute(path).startsWith(absolute(out)))
                                .isEmpty())
                        .map(file -> new Named(file, root.relativize(file)))
                        .filter(named -> !("/" + named.relative).contains("/."))
                        .limit(MOST_FILES + 1)
                        .sorted(Comparator.comparing(Named::file))
                        .forEach(files::add);
            }
        }
        if (files.size() > MOST_FILES) {
            throw Failure.misuse(
                    "there are more than " + MOST_FILES + " files", "Name only the directories with sources.");
        }
        if (files.stream().map(Named::file).noneMatch(Translator::canTranslate)) {
            throw Failure.misuse(
                    "no C or free-form Fortran file is named",
                    "For example: outgrow grid " + command.name() + " --grid model.toml model.c");
        }
        return files;
    }

    static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
