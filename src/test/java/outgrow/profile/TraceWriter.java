package outgrow.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import outgrow.profile.trace.Kind;

/** Makes up a rank's trace, in whole seconds. It is a plain MPI program's until it has {@link #totals}. */
final class TraceWriter {
    static final long SECOND = 1_000_000_000;
    static final int PAGE_BYTES = 4096;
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

    /** The exact ones that Outgrow's runtime keeps beside the records. */
    TraceWriter totals(long faults, long movedBytes) {
        bytes.putInt(12, 0).putLong(56, faults).putLong(64, movedBytes);
        return this;
    }

    TraceWriter namesPage(long address, char name) {
        return add(Kind.NAME, address, PAGE_BYTES, 0, 0).add(Kind.TEXT, name, 0, 0, 0);
    }

    /** A fault whose records stand for 2 to the power of {@code halvings}. */
    TraceWriter fetchesPage(long address, int from, int halvings, long seconds) {
        return add(Kind.FAULT, 0, address, 0, 0, halvings << 3)
                .add(Kind.MOVE, address, address + PAGE_BYTES, PAGE_BYTES, from, halvings << 3)
                .waitsForPage(seconds);
    }

    /** All that is left of a fault that the sample has missed. */
    TraceWriter waitsForPage(long seconds) {
        return computes(seconds).add(Kind.PAGE_WAIT, seconds * SECOND, 0, 0, 0);
    }

    void isKilledIn(Path directory) throws IOException {
        Files.write(directory.resolve(rank + ".trace"), bytes.array());
    }

    void endsIn(Path directory) throws IOException {
        add(Kind.END, 0, 0, 0, 0).bytes.putLong(40, now);
        isKilledIn(directory);
    }

    private TraceWriter call(long seconds) {
        return computes(seconds).add(Kind.CALL, seconds * SECOND, 0, 1, 0);
    }

    private TraceWriter add(Kind kind, long first, long second, int count, int peer) {
        return add(kind, first, second, count, peer, 0);
    }

    @SuppressWarnings("EnumOrdinal")
    private TraceWriter add(Kind kind, long first, long second, int count, int peer, int detail) {
        bytes.putLong(now)
                .putLong(0)
                .putLong(first)
                .putLong(second)
                .putInt(count)
                .putShort((short) peer)
                .put((byte) detail)
                .put((byte) kind.ordinal());
        return this;
    }
}
