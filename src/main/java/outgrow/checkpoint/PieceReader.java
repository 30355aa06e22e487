package outgrow.checkpoint;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import outgrow.compress.ArrayWriter;

/** Reads a generation's memory from low addresses to high. */
final class PieceReader {
    private final List<Piece> pieces;
    private final ArrayWriter tools;
    private int next;

    PieceReader(List<Piece> pieces, ArrayWriter tools) {
        this.pieces = pieces;
        this.tools = tools;
    }

    /** {@code into} starts as zeros. */
    void read(long address, MemorySegment into) throws IOException {
        long end = address + into.byteSize();
        while (next < pieces.size() && pieces.get(next).end() <= address) {
            next++;
        }
        for (Piece piece : pieces.subList(next, pieces.size())) {
            if (piece.address() >= end) {
                break;
            }
            long start = Math.max(piece.address(), address);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment.copy(
                        contents(piece, arena),
                        start - piece.address(),
                        into,
                        start - address,
                        Math.min(piece.end(), end) - start);
            }
        }
    }

    private MemorySegment contents(Piece piece, Arena arena) throws IOException {
        MemorySegment stored = arena.allocate(piece.stored()).copyFrom(MemorySegment.ofBuffer(piece.storedBytes()));
        if (piece.stored() == piece.size()) {
            return stored;
        }
        MemorySegment contents = arena.allocate(piece.size());
        if (!tools.decompressZstd(stored, contents)) {
            throw new Damage(piece.file(), "cannot be decompressed; is libzstd.so.1 installed?");
        }
        return contents;
    }
}
