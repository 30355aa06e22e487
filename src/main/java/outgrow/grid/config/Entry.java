package outgrow.grid.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Place;
import outgrow.diagnostics.Spelling;

/** A value in a TOML file. Asking for it as another type than it has is an error at its place. */
record Entry(String key, Object value, Place place) {
    private static final int LARGEST_NUMBER = 1 << 30;

    static Entry parse(String file, String text) {
        TomlParseResult result = Toml.parse(text);
        if (result.hasErrors()) {
            TomlParseError error = result.errors().getFirst();
            throw Failure.at(
                    new Place(file, error.position().line(), error.position().column()),
                    String.valueOf(error.getMessage()),
                    "The file is TOML: lines of key = value under [headings], with text in quotes.");
        }
        return new Entry("the configuration", result, new Place(file, 1, 0));
    }

    Failure error(String cause, String remedy) {
        return Failure.at(place, cause, remedy);
    }

    /** In the order of the file. */
    List<Entry> entries() {
        TomlTable table = as(TomlTable.class, "a table", "{ key = value }");
        return table.keySet().stream()
                .map(name -> new Entry(
                        name,
                        Objects.requireNonNull(table.get(List.of(name))),
                        placeOf(table.inputPositionOf(List.of(name)))))
                .sorted(Comparator.comparingInt((Entry entry) -> entry.place.line())
                        .thenComparingInt(entry -> entry.place.column()))
                .toList();
    }

    Entry allowing(Collection<String> keys) {
        for (Entry entry : entries()) {
            if (!keys.contains(entry.key)) {
                throw entry.error("unknown key '" + entry.key + "' in " + key, Spelling.suggest(entry.key, keys));
            }
        }
        return this;
    }

    Entry allowing(String... keys) {
        return allowing(List.of(keys));
    }

    Optional<Entry> get(String name) {
        return entries().stream().filter(entry -> entry.key.equals(name)).findFirst();
    }

    /** Empty if it is not there. */
    Entry table(String name) {
        return get(name).orElseGet(() -> new Entry(name, Toml.parse(""), place));
    }

    Entry require(String name, String example) {
        return get(name).orElseThrow(() -> error(key + " has no '" + name + "'", "Add it, for example: " + example));
    }

    boolean isList() {
        return value instanceof TomlArray;
    }

    List<Entry> list() {
        TomlArray array = as(TomlArray.class, "a list", "[\"a\", \"b\"]");
        return IntStream.range(0, array.size())
                .mapToObj(i -> new Entry(key, array.get(i), place))
                .toList();
    }

    String text() {
        return as(String.class, "text", "\"name\"");
    }

    boolean flag() {
        return as(Boolean.class, "true or false", "true");
    }

    int number(int least) {
        long number = as(Long.class, "a whole number", "1");
        if (number < least || number > LARGEST_NUMBER) {
            throw error(key + " is " + number, "Give a number from " + least + " to " + LARGEST_NUMBER + ".");
        }
        return (int) number;
    }

    /** A number, or one line of the host language. */
    String expression() {
        String text = value instanceof Number ? value.toString() : as(String.class, "a number or text", "\"nx + 1\"");
        if (text.chars().anyMatch(character -> character < ' ' || character > '~')) {
            throw error(key + " is not one line of ASCII", "Write it as you would in the program.");
        }
        return text.strip();
    }

    String oneOf(String what, Collection<String> choices) {
        if (!choices.contains(text())) {
            throw error("unknown " + what + " '" + text() + "' in " + key, Spelling.suggest(text(), choices));
        }
        return text();
    }

    List<String> someOf(String what, Collection<String> choices) {
        List<String> names =
                list().stream().map(entry -> entry.oneOf(what, choices)).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw error(key + " names a " + what + " twice", "Name each once.");
        }
        return names;
    }

    private <T> T as(Class<T> type, String description, String example) {
        if (!type.isInstance(value)) {
            throw error(key + " must be " + description, "Write, for example: " + key + " = " + example);
        }
        return type.cast(value);
    }

    private Place placeOf(@Nullable TomlPosition position) {
        return position == null ? place : new Place(place.file(), position.line(), position.column());
    }
}
