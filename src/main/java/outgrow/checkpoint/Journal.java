package outgrow.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** What one rank has noted, so that the program's files can be put back. */
final class Journal {
    private static final int HEADER_BYTES = 48;
    private static final int CHECKED_FROM = 8;
    private static final int LENGTHS_AT = 16;

    private Journal() {}

    /** A crash may cut the last record short, which does no harm. */
    static void check(Path file) throws Damage {
        try (FileChannel channel = FileChannel.open(file)) {
            for (long offset = 0, end = channel.size(); offset + HEADER_BYTES <= end; ) {
                ByteBuffer header = channel.map(FileChannel.MapMode.READ_ONLY, offset, HEADER_BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN);
                long size = HEADER_BYTES
                        + Integer.toUnsignedLong(header.getInt(LENGTHS_AT))
                        + Integer.toUnsignedLong(header.getInt(LENGTHS_AT + Integer.BYTES));
                if (!header.slice(0, Integer.BYTES).equals(US_ASCII.encode("OGU\1"))
                        || size > Integer.MAX_VALUE
                        || (offset + size <= end
                                && header.getInt(Integer.BYTES)
                                        != Sealed.checksum(channel.map(
                                                FileChannel.MapMode.READ_ONLY,
                                                offset + CHECKED_FROM,
                                                size - CHECKED_FROM)))) {
                    throw new Damage(file, "has a wrong checksum at byte " + offset);
                }
                offset += size;
            }
        } catch (IOException e) {
            throw Damage.of(file, e);
        }
    }
}
