package outgrow.ad.edit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.clang.Libclang;
import outgrow.clang.Unit;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Tools;
import outgrow.driver.Words;

/** Sources, and the directories whose headers are the user's to change. */
public record Project(List<Source> sources, List<Path> roots, Tools tools) {
    private static final int MOST_ERRORS = 5;
    private static final Pattern FILE = Pattern.compile("[^-].*\\.(c|cc|cp|cpp|cxx|c\\+\\+|C|CPP|h|hh|hpp|hxx|H|json)");
    private static final Pattern TAKES_FILE = Pattern.compile("-(include|imacros|[IDUo]|isystem|iquote)");

    /** {@code words} are files and flags. With a database, files choose among its entries, and flags are added. */
    public static Project of(Environment environment, List<String> words, Optional<Path> database, List<Path> roots) {
        List<Path> files = new ArrayList<>();
        List<String> flags = new ArrayList<>();
        for (String word : Words.expandResponseFiles(words)) {
            boolean isValue =
                    !flags.isEmpty() && TAKES_FILE.matcher(flags.getLast()).matches();
            if (!isValue && (FILE.matcher(word).matches() || (!word.startsWith("-") && flags.isEmpty()))) {
                files.add(Path.of(word));
            } else if (word.matches("--(?!std|sysroot|gcc-|target)[a-z].*")) {
                throw Failure.misuse("unknown option '" + word + "'", "`--help` lists the options.");
            } else {
                flags.add(word);
            }
        }
        Optional<Path> listed = database.or(() -> files.stream()
                .filter(file -> file.toString().endsWith(".json") || Files.isDirectory(file))
                .findFirst());
        listed.ifPresent(files::remove);
        List<Source> sources =
                sourcesOf(files.stream().map(Project::realPathOf).distinct().toList(), flags, listed);
        Stream<Path> directories = !roots.isEmpty()
                ? roots.stream().map(Project::realPathOf)
                : sources.stream().map(source -> source.file().resolveSibling(""));
        Stream<Path> common = Stream.concat(
                        Stream.of(realPathOf(Path.of(""))).filter(here -> here.getNameCount() > 0),
                        listed.flatMap(file -> topOf(realPathOf(file), sources)).stream())
                .filter(_ -> roots.isEmpty());
        Tools tools = new Tools(environment);
        Libclang.load(tools.libclang());
        return new Project(
                sources, Stream.concat(directories, common).distinct().toList(), tools);
    }

    /** The directory that holds both a build directory and its sources, unless that is as wide as /home. */
    private static Optional<Path> topOf(Path database, List<Source> sources) {
        return Stream.iterate(
                        database,
                        directory -> directory.getNameCount() > 1,
                        directory -> directory.resolve("..").normalize())
                .filter(directory ->
                        sources.stream().allMatch(source -> source.file().startsWith(directory)))
                .findFirst();
    }

    private static List<Source> sourcesOf(List<Path> files, List<String> flags, Optional<Path> database) {
        Path here = Path.of("").toAbsolutePath();
        if (database.isEmpty() && files.isEmpty()) {
            throw Failure.misuse(
                    "no input files",
                    "Name C++ files and their flags, or give -p with a " + CompilationDatabase.NAME + ".");
        }
        if (database.isEmpty()) {
            return files.stream()
                    .map(file -> Source.of(file, flags, here, database))
                    .toList();
        }
        List<Source> listed = CompilationDatabase.read(database.orElseThrow());
        files.stream()
                .filter(file ->
                        listed.stream().noneMatch(source -> source.file().equals(file)))
                .findFirst()
                .ifPresent(file -> {
                    throw Failure.misuse(
                            database.orElseThrow() + " may be stale: it does not list " + shown(file),
                            CompilationDatabase.REMEDY);
                });
        return listed.stream()
                .filter(source -> files.isEmpty() || files.contains(source.file()))
                .map(source -> Source.of(
                        source.file(),
                        Stream.concat(source.flags().stream(), flags.stream()).toList(),
                        here,
                        source.database()))
                .toList();
    }

    static Path realPathOf(Path file) {
        try {
            return file.toAbsolutePath().toRealPath();
        } catch (IOException e) {
            throw Failure.misuse("cannot read " + file + ": it does not exist", "Check its name.");
        }
    }

    /** Relative to the working directory, if it is below it. */
    public static String shown(Path file) {
        Path here = realPathOf(Path.of(""));
        return (file.startsWith(here) ? here.relativize(file) : file).toString();
    }

    public boolean owns(Path file) {
        return sources.stream().anyMatch(source -> source.file().equals(file))
                || (roots.stream().anyMatch(file::startsWith)
                        && !file.endsWith("outgrow_ad.h")
                        && !file.endsWith("outgrow.h"));
    }

    /** Parses each source as the draft has it, several at a time. An error in any is a {@link Failure}. */
    public <T> List<T> inspect(Draft draft, BiFunction<Source, Unit, T> inspector) {
        List<String> compiler = tools.parserWords();
        return sources.parallelStream()
                .map(source -> {
                    List<String> command = new ArrayList<>(compiler);
                    command.addAll(source.flags());
                    command.addAll(List.of("-w", "-x", "c++", source.file().toString()));
                    try (Unit unit = Unit.parse(command, draft.changedTexts())
                            .orElseThrow(() -> refusal(source, List.of(), draft))) {
                        if (!unit.errors().isEmpty()) {
                            throw refusal(source, unit.errors(), draft);
                        }
                        return inspector.apply(source, unit);
                    }
                })
                .toList();
    }

    private static Failure refusal(Source source, List<String> errors, Draft draft) {
        String listed = errors.stream()
                .limit(MOST_ERRORS)
                .map(error -> "\n  " + error.replace(realPathOf(Path.of("")) + "/", ""))
                .collect(Collectors.joining());
        if (!draft.changedTexts().isEmpty()) {
            return Failure.misuse(
                    shown(source.file()) + " would not compile after the edits, so no file was changed" + listed,
                    "Make the edit near that line yourself, or mark the line with // NOLINT(ad-*).");
        }
        boolean mayBeStale = source.database().isPresent() && listed.contains("file not found");
        return Failure.misuse(
                shown(source.file()) + " does not parse" + listed,
                mayBeStale
                        ? source.database().orElseThrow() + " may be stale. " + CompilationDatabase.REMEDY
                        : "It must be valid C++ before the type is changed. Give the flags of your build, such as -I, -D and -std.");
    }
}
