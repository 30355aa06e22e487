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
    private static final int KIND = 39;
    private static final int RECORD_WORDS = RECORD_BYTES / Long.BYTES;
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

    /** Not a ByteBuffer, whose every access is a chain of calls to the quick JIT compiler. */
    private final long[] words = new long[BUFFER_BYTES / Long.BYTES];

    private final long[] extra = new long[MOST_EXTRA_WORDS];
    private int position;
    private int limit;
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
        return kindOf(bytes.get(start + KIND));
    }

    private static Kind kindOf(int number) {
        return number >= 0 && number < KINDS.length ? KINDS[number] : Kind.NONE;
    }

    public boolean next() {
        kind = peek();
        if (kind == Kind.NONE) {
            return false;
        }
        int start = take();
        time = words[start];
        site = words[start + 1];
        first = words[start + 2];
        second = words[start + 3];
        count = (int) words[start + 4];
        peer = (int) (words[start + 4] >> 32) & 0xffff;
        detail = (int) (words[start + 4] >> 48) & 0xff;
        extraWords = 0;
        for (Kind following = peek(); following == Kind.FRAMES || following == Kind.TEXT; following = peek()) {
            start = take();
            for (int word = 1; word <= 3 && extraWords < MOST_EXTRA_WORDS; word++) {
                extra[extraWords++] = words[start + word];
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
        position += RECORD_WORDS;
        return position - RECORD_WORDS;
    }

    private Kind peek() {
        while (position < limit || refill()) {
            Kind found = kindOf((int) (words[position + 4] >> 56));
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
            ByteBuffer bytes =
                    RankTrace.readAt(channel, thread.chunks().get(chunk) + offsetInChunk, ByteBuffer.allocate(wanted));
            position = 0;
            limit = bytes.remaining() / RECORD_BYTES * RECORD_WORDS;
            bytes.asLongBuffer().get(words, 0, limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        offsetInChunk += wanted;
        return limit > 0;
    }
}
