package outgrow.report;

import com.google.gson.Gson;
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
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;

/** Reads a JSON file into a record. It is strict, and each complaint names the field. */
record RecordReader(Path file, String remedy) {
    private static final String VERSION = "version";

    <T extends Record> T read(Class<T> type, int version) {
        JsonElement root = parse();
        if (root instanceof JsonObject object
                && object.has(VERSION)
                && !object.get(VERSION).equals(new JsonPrimitive(version))) {
            throw wrong(VERSION, "is " + object.get(VERSION) + ", and this Outgrow reads version " + version);
        }
        return type.cast(valueOf(root, type, ""));
    }

    private JsonElement parse() {
        String text =
                Encoding.withPlainBlanks(new InputFile(file, remedy).text()).stripTrailing();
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
            JsonElement given = object.remove(Json.fieldOf(component));
            if (given == null && component.getType() != Optional.class) {
                throw wrong(prefix + Json.fieldOf(component), "is missing");
            }
            values.add(
                    given == null
                            ? Optional.empty()
                            : valueOf(given, component.getGenericType(), prefix + Json.fieldOf(component)));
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
