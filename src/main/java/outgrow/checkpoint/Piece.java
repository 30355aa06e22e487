package outgrow.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Up to 64 KiB of a program's memory. It is compressed if less than its size is stored. */
record Piece(long address, long offset, Path file, int size, int stored, int checksum) {
    static Piece take(ByteBuffer list, Path directory, int rank) {
        return new Piece(
                list.getLong(),
                list.getLong(),
                directory.resolve("data-" + rank + "-" + list.getInt()),
                list.getInt(),
                list.getInt(),
                list.getInt());
    }

    long end() {
        return address + size;
    }

    /** Checks them too. */
    ByteBuffer storedBytes() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(stored);
        try (FileChannel channel = FileChannel.open(file)) {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes, offset + bytes.position()) < 0) {
                    throw new Damage(file, "is cut short");
                }
            }
        } catch (IOException e) {
            throw Damage.of(file, e);
        }
        if (Sealed.checksum(bytes.flip()) != checksum) {
            throw new Damage(file, "has a wrong checksum at byte " + offset);
        }
        return bytes;
    }
}
