package outgrow.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Data that a program has marked. */
record PersistentObject(String name, long address, long size, String type, List<Long> shape) {
    private static final int NAME_BYTES = 128;
    private static final int MOST_DIMENSIONS = 16;
    private static final List<String> TYPES = List.of(
            "float", "double", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "byte",
            "pointer");

    static PersistentObject take(ByteBuffer list) {
        byte[] name = new byte[NAME_BYTES];
        list.get(name);
        long address = list.getLong();
        long size = list.getLong();
        String type = TYPES.get(list.getInt());
        int rank = list.getInt();
        List<Long> shape = Stream.generate(list::getLong).limit(MOST_DIMENSIONS).toList();
        return new PersistentObject(
                new String(name, UTF_8).split("\0", 2)[0], address, size, type, shape.subList(0, rank));
    }

    String form() {
        return type + shape.stream().map(length -> "[" + length + "]").collect(Collectors.joining());
    }

    String typeInNetcdf() {
        return switch (type) {
            case "byte" -> "uint8";
            case "pointer" -> "uint64";
            default -> type;
        };
    }
}
