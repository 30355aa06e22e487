package outgrow.report;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;

/**
 * Records as JSON files. A component {@code loadLatency} is the field {@code load_latency}, and an empty {@code Optional} is
 * left out. Reading is strict, and each complaint names the field.
 */
public final class Json {
    private static final String VERSION = "version";

    private final Path file;
    private final String remedy;

    private Json(Path file, String remedy) {
        this.file = file;
        this.remedy = remedy;
    }

    /** The text has no character that means anything in HTML. */
    public static String write(Record value) {
        return new GsonBuilder().setPrettyPrinting().create().toJson(treeOf(value)) + "\n";
    }

    /** The record's first component is its version. */
    public static <T extends Record> T read(Path file, Class<T> type, int version, String remedy) {
        Json json = new Json(file, remedy);
        JsonElement root = json.parse();
        if (root instanceof JsonObject object
                && object.has(VERSION)
                && !object.get(VERSION).equals(new JsonPrimitive(version))) {
            throw json.wrong(VERSION, "is " + object.get(VERSION) + ", and this Outgrow reads version " + version);
        }
        return type.cast(json.valueOf(root, type, ""));
    }

    private static String fieldOf(RecordComponent component) {
        return component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }

    private static JsonElement treeOf(Object value) {
        return switch (value) {
            case String text -> new JsonPrimitive(text);
            case Boolean truth -> new JsonPrimitive(truth);
            case Double number -> new JsonPrimitive(Double.valueOf(String.format(Locale.ROOT, "%.5g", number)));
            case Number number -> new JsonPrimitive(number);
            case List<?> list -> {
                JsonArray array = new JsonArray();
                list.forEach(item -> array.add(treeOf(requireNonNull(item))));
                yield array;
            }
            default -> objectOf(value);
        };
    }

    private static JsonObject objectOf(Object record) {
        JsonObject object = new JsonObject();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                Object value = component.getAccessor().invoke(record);
                (value instanceof Optional<?> optional ? optional : Optional.of(value))
                        .ifPresent(present -> object.add(fieldOf(component), treeOf(present)));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return object;
    }

    private JsonElement parse() {
        String text = Encoding.withPlainBlanks(new InputFile(file, remedy).text()).stripTrailing();
        JsonReader reader = new JsonReader(new StringReader(text));
        reader.setStrictness(Strictness.STRICT);
        try {
            JsonElement root = new Gson().getAdapter(JsonElement.class).read(reader);
            if (reader.peek() != JsonToken.END_DOCUMENT) {
                throw wrong("", "goes on after its end");
            }
            return root;
        } catch (IOException | JsonParseException e) {
            String field = reader.getPath().replaceAll("^\\$\\.?|\\.$", "");
            Matcher line = Pattern.compile("line \\d+").matcher(reader.toString());
            boolean ends =
                    e instanceof EOFException || String.valueOf(e.getMessage()).startsWith("Unterminated string");
            throw wrong(
                    field, (ends ? "is cut short" : "is not valid JSON") + (line.find() ? " in " + line.group() : ""));
        }
    }

    private Failure wrong(String field, String how) {
        return Failure.of(file + (field.isEmpty() ? " " : ": the field '" + field + "' ") + how, remedy);
    }

    private Object valueOf(JsonElement element, Type type, String field) {
        if (type instanceof ParameterizedType generic) {
            Type inner = generic.getActualTypeArguments()[0];
            if (generic.getRawType().equals(Optional.class)) {
                return Optional.of(valueOf(element, inner, field));
            }
            if (!(element instanceof JsonArray array)) {
                throw wrong(field, "must be a list");
            }
            return IntStream.range(0, array.size())
                    .mapToObj(i -> valueOf(array.get(i), inner, field + "[" + i + "]"))
                    .toList();
        }
        Class<?> plain = (Class<?>) type;
        return plain.isRecord() ? recordOf(element, plain, field) : primitiveOf(element, plain, field);
    }

    private Object primitiveOf(JsonElement element, Class<?> type, String field) {
        JsonPrimitive value = element instanceof JsonPrimitive primitive ? primitive : new JsonPrimitive(Double.NaN);
        if (type == String.class || type == boolean.class) {
            if (type == String.class ? !value.isString() : !value.isBoolean()) {
                throw wrong(field, type == String.class ? "must be text in quotes" : "must be true or false");
            }
            return type == String.class ? value.getAsString() : value.getAsBoolean();
        }
        double number = value.isNumber() ? value.getAsDouble() : Double.NaN;
        boolean whole = type == int.class || type == long.class || type == Long.class;
        if (!(number >= 0 && number <= (type == int.class ? Integer.MAX_VALUE : Long.MAX_VALUE))
                || (whole && number != Math.rint(number))) {
            throw wrong(field, "must be a " + (whole ? "whole " : "") + "number, zero or more");
        }
        if (type == int.class) {
            return (int) number;
        }
        return whole ? (Object) (long) number : (Object) number;
    }

    private Object recordOf(JsonElement element, Class<?> type, String field) {
        if (!(element instanceof JsonObject object)) {
            throw wrong(field, "must be an object in braces");
        }
        String prefix = field.isEmpty() ? "" : field + ".";
        List<RecordComponent> components = List.of(type.getRecordComponents());
        List<Object> values = new ArrayList<>();
        for (RecordComponent component : components) {
            JsonElement given = object.remove(fieldOf(component));
            if (given == null && component.getType() != Optional.class) {
                throw wrong(prefix + fieldOf(component), "is missing");
            }
            values.add(
                    given == null
                            ? Optional.empty()
                            : valueOf(given, component.getGenericType(), prefix + fieldOf(component)));
        }
        object.keySet().stream().findFirst().ifPresent(name -> {
            throw wrong(prefix + name, "is not known");
        });
        try {
            return type.getDeclaredConstructor(
                            components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values.toArray());
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof IllegalArgumentException objection) {
                throw wrong(field, String.valueOf(objection.getMessage()));
            }
            throw new IllegalStateException(e);
        }
    }
}
