package outgrow.profile.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** The header of one rank's file. Times are in ns, and zero for what has not happened. */
public record RankTrace(
        Path file,
        int number,
        int ranks,
        boolean plainMpi,
        long run,
        long headerBytes,
        long finishedAt,
        long fullAt,
        long faults,
        long dataBytes,
        List<Sent> sent,
        String host,
        List<Image> images) {
    static final int CHUNK_BYTES = 128 << 10;
    static final String REMEDY = "Profile the program again.";
    private static final int VERSION = 1;
    private static final int FIXED_BYTES = 72;
    private static final int MOST_HEADER_BYTES = 1 << 26;

    public record Sent(int to, long messages, long bytes) {}

    static RankTrace read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer fixed = readAt(channel, 0, ByteBuffer.allocate(FIXED_BYTES));
            if (fixed.limit() < FIXED_BYTES
                    || !UTF_8.decode(fixed.slice(0, 8)).toString().equals("OGTRACE\0")) {
                throw Failure.of(file + " is not a trace", REMEDY);
            }
            if (fixed.getInt(8) != VERSION) {
                throw Failure.of(
                        file + " has format version " + fixed.getInt(8) + ", and this Outgrow reads version " + VERSION,
                        "Use the Outgrow that built the program.");
            }
            int ranks = fixed.getInt(20);
            long headerBytes = fixed.getLong(24);
            long totalsEnd = FIXED_BYTES + 16L * ranks;
            if (ranks < 1 || headerBytes <= totalsEnd || headerBytes > Math.min(channel.size(), MOST_HEADER_BYTES)) {
                throw Failure.of(file + " has a damaged header", REMEDY);
            }
            ByteBuffer rest = readAt(channel, FIXED_BYTES, ByteBuffer.allocate((int) headerBytes - FIXED_BYTES));
            List<Sent> sent = IntStream.range(0, ranks)
                    .mapToObj(to -> new Sent(to, rest.getLong(), rest.getLong()))
                    .filter(totals -> totals.messages() > 0)
                    .toList();
            List<String> lines =
                    Stream.of(UTF_8.decode(rest).toString().split("\0+")).toList();
            return new RankTrace(
                    file,
                    fixed.getInt(16),
                    ranks,
                    fixed.getInt(12) == 1,
                    fixed.getLong(32),
                    headerBytes,
                    fixed.getLong(40),
                    fixed.getLong(48),
                    fixed.getLong(56),
                    fixed.getLong(64),
                    sent,
                    lines.getFirst(),
                    lines.stream().skip(1).map(Image::parse).toList());
        } catch (IllegalArgumentException | IndexOutOfBoundsException | NoSuchElementException e) {
            throw Failure.of(file + " has a damaged header", REMEDY);
        }
    }

    /** Fills the buffer, as far as the file goes, and readies it for reading. */
    static ByteBuffer readAt(FileChannel channel, long offset, ByteBuffer buffer) throws IOException {
        int count = 0;
        while (buffer.hasRemaining() && count >= 0) {
            count = channel.read(buffer, offset + buffer.position());
        }
        return buffer.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Each chunk begins with a record that names its thread. */
    List<ThreadTrace> threads(FileChannel channel) throws IOException {
        Map<Integer, List<Long>> chunks = new TreeMap<>();
        Map<Integer, Integer> indices = new HashMap<>();
        for (long offset = headerBytes; offset + Cursor.RECORD_BYTES <= channel.size(); offset += CHUNK_BYTES) {
            ByteBuffer first = readAt(channel, offset, ByteBuffer.allocate(Cursor.RECORD_BYTES));
            if (Cursor.kindAt(first, 0) == Kind.THREAD) {
                int stream = first.getInt(Cursor.COUNT);
                chunks.computeIfAbsent(stream, _ -> new ArrayList<>()).add(offset);
                indices.put(stream, first.getChar(Cursor.PEER) - 1);
            }
        }
        return chunks.entrySet().stream()
                .map(stream -> new ThreadTrace(this, indices.getOrDefault(stream.getKey(), -1), stream.getValue()))
                .sorted(Comparator.comparingInt(ThreadTrace::index))
                .toList();
    }
}
