package outgrow.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import outgrow.diagnostics.Failure;

/** The frame around a manifest or an index. */
final class Sealed {
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 16;

    private Sealed() {}

    static ByteBuffer bodyOf(Path file, String magic, long generation) throws IOException {
        ByteBuffer all;
        try {
            all = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw Damage.of(file, e);
        }
        int end = all.limit() - Integer.BYTES;
        if (end < HEADER_BYTES
                || all.getInt(end) != checksum(all.slice(0, end))
                || !all.slice(0, magic.length()).equals(US_ASCII.encode(magic))) {
            throw new Damage(file, "has a wrong checksum");
        }
        if (all.getInt(magic.length()) != VERSION) {
            throw Failure.of(file + " has format version " + all.getInt(magic.length()), "Use a later Outgrow.");
        }
        if (all.getLong(Long.BYTES) != generation) {
            throw new Damage(file, "belongs to another generation");
        }
        return all.slice(HEADER_BYTES, end - HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    static int checksum(ByteBuffer bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.duplicate());
        return (int) sum.getValue();
    }

    /** A size and that many bytes, padded to a multiple of eight. */
    static ByteBuffer takePart(ByteBuffer body) {
        int size = Math.toIntExact(body.getLong());
        ByteBuffer part = body.slice(body.position(), size).order(ByteOrder.LITTLE_ENDIAN);
        body.position(body.position() + Math.ceilDiv(size, Long.BYTES) * Long.BYTES);
        return part;
    }
}
