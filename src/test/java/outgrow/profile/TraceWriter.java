package outgrow.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import outgrow.profile.trace.Kind;

/** Writes a plain MPI program's trace by hand, in whole seconds. */
final class TraceWriter {
    static final long SECOND = 1_000_000_000;
    private static final int HEADER_BYTES = 1 << 16;
    private static final int CHUNK_BYTES = 1 << 17;

    private final ByteBuffer bytes =
            ByteBuffer.allocate(HEADER_BYTES + CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final int rank;
    private final int ranks;
    private long now;

    TraceWriter(int rank, int ranks) {
        this.rank = rank;
        this.ranks = ranks;
        bytes.put("OGTRACE\0".getBytes(UTF_8))
                .putInt(1)
                .putInt(1)
                .putInt(rank)
                .putInt(ranks)
                .putLong(HEADER_BYTES);
        bytes.put(72 + 16 * ranks, "node".getBytes(UTF_8)).position(HEADER_BYTES);
        add(Kind.THREAD, 0, 0, 0, 1);
    }

    TraceWriter computes(long seconds) {
        now += seconds * SECOND;
        return this;
    }

    TraceWriter meets(long seconds) {
        return add(Kind.COLLECTIVE, 0, 0, ranks, 0).call(seconds);
    }

    TraceWriter sends(int to, long size, long seconds) {
        return add(Kind.SEND, 0, size, 0, to).call(seconds);
    }

    TraceWriter receives(int from, long seconds) {
        return add(Kind.RECEIVE, 0, 0, 0, from).call(seconds);
    }

    void endsIn(Path directory) throws IOException {
        add(Kind.END, 0, 0, 0, 0).bytes.putLong(40, now);
        Files.write(directory.resolve(rank + ".trace"), bytes.array());
    }

    private TraceWriter call(long seconds) {
        return computes(seconds).add(Kind.CALL, seconds * SECOND, 0, 1, 0);
    }

    @SuppressWarnings("EnumOrdinal")
    private TraceWriter add(Kind kind, long first, long second, int count, int peer) {
        bytes.putLong(now)
                .putLong(0)
                .putLong(first)
                .putLong(second)
                .putInt(count)
                .putShort((short) peer)
                .put((byte) 0)
                .put((byte) kind.ordinal());
        return this;
    }
}
