package outgrow.ad.edit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;
import outgrow.driver.Language;
import outgrow.driver.Words;

/** Reads a compile_commands.json. */
final class CompilationDatabase {
    static final String NAME = "compile_commands.json";
    static final String REMEDY =
            "Generate it again, with `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`.";

    private CompilationDatabase() {}

    /** Its C++ sources. */
    static List<Source> read(Path given) {
        Path file = Files.isDirectory(given) ? given.resolve(NAME) : given;
        String text = Encoding.decode(new InputFile(file, REMEDY).bytes());
        List<Source> sources = new ArrayList<>();
        int number = 0;
        try {
            for (JsonElement entry : JsonParser.parseString(text).getAsJsonArray()) {
                number++;
                sourceOf(entry.getAsJsonObject(), file).ifPresent(sources::add);
            }
        } catch (JsonParseException | IllegalStateException | UnsupportedOperationException | InvalidPathException e) {
            String position = Pattern.compile("line \\d+ column \\d+")
                    .matcher(String.valueOf(e.getMessage()))
                    .results()
                    .map(match -> "it is not JSON at " + match.group())
                    .findFirst()
                    .orElse(
                            number == 0
                                    ? "it is not a list"
                                    : "entry " + number + " needs a directory, a file, and a command or arguments");
            throw Failure.misuse(file + " is no compilation database: " + position, REMEDY);
        }
        if (sources.isEmpty()) {
            throw Failure.misuse(file + " lists no C++ file", REMEDY);
        }
        return sources.stream().distinct().toList();
    }

    private static Optional<Source> sourceOf(JsonObject entry, Path database) {
        if (!entry.has("directory") || !entry.has("file") || !(entry.has("arguments") || entry.has("command"))) {
            throw new IllegalStateException();
        }
        Path directory =
                database.toAbsolutePath().resolveSibling(entry.get("directory").getAsString());
        Path file = directory.resolve(entry.get("file").getAsString()).normalize();
        List<String> words = entry.has("arguments")
                ? entry.get("arguments").getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsString)
                        .toList()
                : Words.split(entry.get("command").getAsString());
        if (!Language.ofSources(List.of(file.toString())).equals(Optional.of(Language.CXX))) {
            return Optional.empty();
        }
        if (!Files.isRegularFile(file)) {
            throw Failure.misuse(database + " is stale: it lists " + file + ", which does not exist", REMEDY);
        }
        List<String> expanded = Words.expandResponseFiles(words.stream()
                .map(word -> word.startsWith("@") ? "@" + directory.resolve(word.substring(1)) : word)
                .toList());
        return Optional.of(Source.of(Project.realPathOf(file), expanded, directory, Optional.of(database)));
    }
}
