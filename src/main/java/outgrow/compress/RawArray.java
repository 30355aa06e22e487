package outgrow.compress;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import outgrow.diagnostics.Failure;

/** A file of little-endian values and nothing else, with the last dimension varying fastest. */
final class RawArray {
    private RawArray() {}

    static void read(Path path, Layout layout, NetcdfFile into) throws IOException {
        Variable variable = into.define("values", layout.element().inNetcdf, layout.lengths());
        if (Files.size(path) != variable.bytes()) {
            throw Failure.misuse(
                    path + " has " + Files.size(path) + " bytes, but " + layout.shape() + " values of " + layout.type()
                            + " take " + variable.bytes(),
                    "Correct --shape or --type.");
        }
        try (FileChannel channel = FileChannel.open(path)) {
            ArrayWriter.fill(variable, (_, values) -> {
                for (ByteBuffer buffer = values.asByteBuffer(); buffer.hasRemaining(); ) {
                    if (channel.read(buffer) < 0) {
                        throw new IOException(path + " became shorter while it was read");
                    }
                }
            });
        }
    }

    static void write(Variable variable, Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (Slab slab : variable.slabs()) {
                try (Arena arena = Arena.ofConfined()) {
                    for (ByteBuffer buffer = variable.read(slab, arena).asByteBuffer(); buffer.hasRemaining(); ) {
                        channel.write(buffer);
                    }
                }
            }
        }
    }
}
