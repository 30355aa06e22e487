package outgrow.profile.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/** Steps through one thread's records, whose fields docs/trace-format.md explains. Frames and text join their record. */
public sealed class Cursor permits Strand {
    static final int RECORD_BYTES = 40;
    static final int COUNT = 32;
    static final int PEER = 36;
    private static final int DETAIL = 38;
    private static final int KIND = 39;
    private static final int BUFFER_BYTES = 819 * RECORD_BYTES;
    private static final int USED_BYTES_OF_A_CHUNK = RankTrace.CHUNK_BYTES / RECORD_BYTES * RECORD_BYTES;
    private static final int MOST_EXTRA_WORDS = 12;
    private static final Kind[] KINDS = Kind.values();

    public final ThreadTrace thread;
    public Kind kind = Kind.NONE;
    public long time;
    public long site;
    public long first;
    public long second;
    public int count;
    public int peer;
    public int detail;

    private final FileChannel channel;
    private final long end;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
    private final long[] extra = new long[MOST_EXTRA_WORDS];
    private int extraWords;
    private int chunk;
    private int offsetInChunk;

    /** It stops at the first record after {@code end}. */
    Cursor(ThreadTrace thread, FileChannel channel, long end) {
        this.thread = thread;
        this.channel = channel;
        this.end = end;
    }

    static Kind kindAt(ByteBuffer bytes, int start) {
        int number = bytes.get(start + KIND);
        return number >= 0 && number < KINDS.length ? KINDS[number] : Kind.NONE;
    }

    public boolean next() {
        kind = peek();
        if (kind == Kind.NONE) {
            return false;
        }
        int start = take();
        time = buffer.getLong(start);
        site = buffer.getLong(start + 8);
        first = buffer.getLong(start + 16);
        second = buffer.getLong(start + 24);
        count = buffer.getInt(start + COUNT);
        peer = buffer.getChar(start + PEER);
        detail = Byte.toUnsignedInt(buffer.get(start + DETAIL));
        extraWords = 0;
        for (Kind following = peek(); following == Kind.FRAMES || following == Kind.TEXT; following = peek()) {
            start = take();
            for (int word = 1; word <= 3 && extraWords < MOST_EXTRA_WORDS; word++) {
                extra[extraWords++] = buffer.getLong(start + 8 * word);
            }
        }
        return time >= 0 && time <= end;
    }

    /** From the innermost outwards, or else the one address given. */
    public long[] framesOr(long address) {
        return extraWords == 0 ? new long[] {address} : Arrays.copyOf(extra, extraWords);
    }

    public String text() {
        ByteBuffer bytes = ByteBuffer.allocate(8 * extraWords).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(extra, 0, extraWords);
        return UTF_8.decode(bytes).toString().replace("\0", "");
    }

    public int rank() {
        return thread.rank().number();
    }

    private int take() {
        buffer.position(buffer.position() + RECORD_BYTES);
        return buffer.position() - RECORD_BYTES;
    }

    private Kind peek() {
        while (buffer.remaining() >= RECORD_BYTES || refill()) {
            Kind found = kindAt(buffer, buffer.position());
            if (found != Kind.THREAD) {
                return found;
            }
            take();
        }
        return Kind.NONE;
    }

    private boolean refill() {
        if (offsetInChunk == USED_BYTES_OF_A_CHUNK) {
            chunk++;
            offsetInChunk = 0;
        }
        if (chunk >= thread.chunks().size()) {
            return false;
        }
        int wanted = Math.min(BUFFER_BYTES, USED_BYTES_OF_A_CHUNK - offsetInChunk);
        try {
            RankTrace.readAt(
                    channel,
                    thread.chunks().get(chunk) + offsetInChunk,
                    buffer.clear().limit(wanted));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        offsetInChunk += wanted;
        return buffer.remaining() >= RECORD_BYTES;
    }
}
