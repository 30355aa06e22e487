package outgrow.driver;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A section of a 64-bit ELF file that is never loaded. Starting objcopy for it would slow every compile. */
record ElfSection(String name) {
    private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F', 2, 1};

    // The file's header.
    private static final int HEADER_BYTES = 64;
    private static final int TABLE_OFFSET = 0x28;
    private static final int SECTION_COUNT = 0x3c;
    private static final int NAMES_INDEX = 0x3e;

    // An entry in the table of sections.
    private static final int ENTRY_BYTES = 64;
    private static final int TYPE = 0x04;
    private static final int OFFSET = 0x18;
    private static final int SIZE = 0x20;
    private static final int ALIGNMENT = 0x30;

    private static final int PROGRAM_BITS = 1;
    private static final int MOST_SECTIONS = 0xfe00;

    /** {@code names} is the string table that has the sections' names, and {@code namesEntry} where its entry starts. */
    private record Table(ByteBuffer header, ByteBuffer entries, int namesEntry, ByteBuffer names) {}

    /** Leaves a file alone that is not ELF, such as bitcode. All that is there keeps its place and its number. */
    void appendTo(Path object, byte[] content) throws IOException {
        try (FileChannel file = FileChannel.open(object, READ, WRITE)) {
            Optional<Table> found = tableOf(file);
            if (found.isPresent()) {
                append(file, found.get(), content);
            }
        }
    }

    /** Empty if the file is not ELF, or has no such section. */
    Optional<byte[]> readFrom(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            Optional<Table> found = tableOf(file);
            byte[] wanted = terminatedName();
            for (int entry = 0;
                    found.isPresent() && entry < found.get().entries().limit();
                    entry += ENTRY_BYTES) {
                ByteBuffer entries = found.get().entries();
                byte[] names = found.get().names().array();
                int start = entries.getInt(entry);
                if (start >= 0
                        && start <= names.length - wanted.length
                        && Arrays.equals(names, start, start + wanted.length, wanted, 0, wanted.length)) {
                    return Optional.of(contentOf(file, entries, entry).array());
                }
            }
            return Optional.empty();
        }
    }

    private void append(FileChannel file, Table table, byte[] content) throws IOException {
        long end = file.size();
        int oldNames = table.names().limit();
        int newNames = oldNames + terminatedName().length;
        int tableStart = (int) (Math.ceilDiv(end + content.length + newNames, Long.BYTES) * Long.BYTES - end);
        int added = tableStart + table.entries().limit();
        ByteBuffer tail = ByteBuffer.allocate(added + ENTRY_BYTES)
                .order(LITTLE_ENDIAN)
                .put(content)
                .put(table.names().array())
                .put(terminatedName())
                .put(tableStart, table.entries().array())
                .putLong(tableStart + table.namesEntry() + OFFSET, end + content.length)
                .putLong(tableStart + table.namesEntry() + SIZE, newNames)
                .putInt(added, oldNames)
                .putInt(added + TYPE, PROGRAM_BITS)
                .putLong(added + OFFSET, end)
                .putLong(added + SIZE, content.length)
                .putLong(added + ALIGNMENT, 1);
        write(file, tail, end);
        ByteBuffer header = table.header();
        header.putLong(TABLE_OFFSET, end + tableStart)
                .putShort(SECTION_COUNT, (short) (header.getShort(SECTION_COUNT) + 1));
        write(file, header, 0);
    }

    private byte[] terminatedName() {
        return (name + "\0").getBytes(US_ASCII);
    }

    private static Optional<Table> tableOf(FileChannel file) throws IOException {
        if (file.size() < HEADER_BYTES) {
            return Optional.empty();
        }
        ByteBuffer header = read(file, 0, HEADER_BYTES);
        int count = Short.toUnsignedInt(header.getShort(SECTION_COUNT));
        int namesIndex = Short.toUnsignedInt(header.getShort(NAMES_INDEX));
        if (!header.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))
                || namesIndex >= count
                || count >= MOST_SECTIONS) {
            return Optional.empty();
        }
        ByteBuffer entries = read(file, header.getLong(TABLE_OFFSET), (long) count * ENTRY_BYTES);
        int namesEntry = namesIndex * ENTRY_BYTES;
        return Optional.of(new Table(header, entries, namesEntry, contentOf(file, entries, namesEntry)));
    }

    private static ByteBuffer contentOf(FileChannel file, ByteBuffer entries, int entry) throws IOException {
        return read(file, entries.getLong(entry + OFFSET), entries.getLong(entry + SIZE));
    }

    private static ByteBuffer read(FileChannel file, long position, long bytes) throws IOException {
        if (position < 0 || bytes < 0 || bytes > Math.min(Integer.MAX_VALUE, file.size() - position)) {
            throw new EOFException("it is cut short");
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) bytes).order(LITTLE_ENDIAN);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("it is cut short");
            }
        }
        return buffer;
    }

    private static void write(FileChannel file, ByteBuffer buffer, long position) throws IOException {
        for (buffer.clear(); buffer.hasRemaining(); ) {
            file.write(buffer, position + buffer.position());
        }
    }
}
