package outgrow.report;

import static java.util.Objects.requireNonNull;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Records as JSON files. A component {@code loadLatency} is the field {@code load_latency}, and an empty {@code Optional} is
 * left out.
 */
public final class Json {
    private Json() {}

    /** The text has no character that means anything in HTML. */
    public static String write(Record value) {
        return new GsonBuilder().setPrettyPrinting().create().toJson(treeOf(value)) + "\n";
    }

    /** The record's first component is its version. */
    public static <T extends Record> T read(Path file, Class<T> type, int version, String remedy) {
        return new RecordReader(file, remedy).read(type, version);
    }

    static String fieldOf(RecordComponent component) {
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
}
