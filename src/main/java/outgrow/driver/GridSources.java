package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.driver.CompilerArguments.Argument;
import outgrow.driver.CompilerArguments.Goal;
import outgrow.driver.CompilerArguments.Kind;
import outgrow.grid.Translator;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.Target;

/**
 * The translations behind {@code --grid}. clang reads them under the names of the originals, so includes and dependency files
 * come out right. flang cannot, and is given the translation itself.
 */
public final class GridSources {
    private final Optional<Path> configuration;
    private final Path directory;
    private final Map<Path, Path> translated = new LinkedHashMap<>();

    private GridSources(Optional<Path> configuration, Path directory) {
        this.configuration = configuration;
        this.directory = directory;
    }

    /** For sources and compiler flags, as {@code outgrow cc --grid} would see them. */
    public static Translator translatorFor(Path configuration, List<String> commandLine, List<Path> moreFiles) {
        return translatorFor(configuration, CompilerArguments.parse(commandLine), Path.of(""), moreFiles);
    }

    private static Translator translatorFor(
            Path file, CompilerArguments arguments, Path directory, List<Path> moreFiles) {
        Configuration configuration = Configuration.read(file).overriddenBy(arguments.valuesOf("-D"));
        Stream<String> sources = Stream.concat(
                arguments.ofKind(Kind.SOURCE).stream().map(Argument::file),
                arguments.valuesOf(CompilerArguments.GRID_WITH).stream());
        return new Translator(
                arguments.has(CompilerArguments.GRID_TIMERS) ? configuration.withTimers() : configuration,
                Stream.concat(sources.map(directory::resolve), moreFiles.stream())
                        .toList(),
                Stream.concat(
                                Stream.of("-iquote", "-I", "-J", "-module-dir")
                                        .flatMap(flag -> arguments.valuesOf(flag).stream())
                                        .map(directory::resolve),
                                moreFiles.stream().map(each -> each.resolveSibling("")))
                        .distinct()
                        .toList());
    }

    /** Only one target is for several ranks. */
    static CompilerArguments forTarget(CompilerArguments arguments) {
        return configurationOf(arguments, Path.of(""))
                .filter(file ->
                        arguments.distributes() && Configuration.read(file).target() != Target.DISTRIBUTED)
                .map(_ -> arguments.withOwn(CompilerArguments.NO_DISTRIBUTE))
                .orElse(arguments);
    }

    private static Optional<Path> configurationOf(CompilerArguments arguments, Path directory) {
        return arguments.valuesOf(CompilerArguments.GRID).stream()
                .reduce((_, later) -> later)
                .map(directory::resolve);
    }

    /** {@code directory} is where the compiler runs. */
    static GridSources translate(CompilerArguments arguments, Path directory, Path scratch, boolean mayBeWhole)
            throws IOException {
        GridSources sources = new GridSources(configurationOf(arguments, directory), directory);
        if (sources.configuration.isEmpty() || arguments.ofKind(Kind.SOURCE).isEmpty()) {
            return sources;
        }
        Translator translator = translatorFor(sources.configuration.get(), arguments, directory, List.of());
        if (mayBeWhole
                && arguments.goal() == Goal.PROGRAM
                && arguments.ofKind(Kind.LINK).stream()
                        .allMatch(link -> link.file().startsWith("-"))) {
            translator.requireAllNames();
        }
        for (Translator.Translation translation : translator.translations(false)) {
            Path file = Files.createTempDirectory(scratch, "grid")
                    .resolve(translation.file().getFileName());
            sources.translated.put(
                    translation.file().toAbsolutePath().normalize(), Files.write(file, translation.bytes()));
        }
        return sources;
    }

    List<String> flagsFor(Argument source) {
        if (isFortran(source)) {
            return translated.containsKey(pathOf(source))
                    ? List.of("-cpp", "-I" + pathOf(source).getParent())
                    : List.of();
        }
        List<String> flags = new ArrayList<>();
        translated.forEach((original, translation) ->
                flags.addAll(List.of("-Xclang", "-remap-file", "-Xclang", original + ";" + translation)));
        // The loops that cannot be vectorised are no fault of the user's.
        configuration.ifPresent(
                file -> flags.addAll(List.of("-Wno-pass-failed", "-Xclang", "-fdepfile-entry=" + file)));
        return flags;
    }

    /** What names the source to its compiler. */
    List<String> wordsOf(Argument source) {
        List<String> words = new ArrayList<>(source.words());
        Optional.ofNullable(translated.get(pathOf(source)))
                .filter(_ -> isFortran(source))
                .ifPresent(file -> words.set(words.size() - 1, file.toString()));
        return words;
    }

    private Path pathOf(Argument source) {
        return directory.resolve(source.file()).toAbsolutePath().normalize();
    }

    private static boolean isFortran(Argument source) {
        return source.language().equals(Optional.of(Language.FORTRAN));
    }
}
