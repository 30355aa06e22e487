package outgrow.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One saved state of a run. */
record Generation(
        Path directory, long number, boolean automatic, Instant saved, int ranks, List<PersistentObject> objects) {
    private static final int MANIFEST_HEADER_BYTES = 64;

    static Generation read(Path directory, long number) throws IOException {
        ByteBuffer manifest = Sealed.bodyOf(directory.resolve("manifest"), "OGCM", number);
        boolean automatic = manifest.getLong() == 0;
        Instant saved = Instant.ofEpochSecond(manifest.getLong());
        int ranks = Math.toIntExact(manifest.getLong());
        List<PersistentObject> objects = new ArrayList<>();
        for (ByteBuffer list = Sealed.takePart(manifest.position(MANIFEST_HEADER_BYTES)); list.hasRemaining(); ) {
            objects.add(PersistentObject.take(list));
        }
        return new Generation(directory, number, automatic, saved, ranks, List.copyOf(objects));
    }

    /** By address. */
    List<Piece> pieces() throws IOException {
        List<Piece> pieces = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            ByteBuffer index = Sealed.bodyOf(directory.resolve("index-" + rank), "OGCI", number);
            for (ByteBuffer list = Sealed.takePart(index); list.hasRemaining(); ) {
                pieces.add(Piece.take(list, directory, rank));
            }
        }
        pieces.sort(Comparator.comparingLong(Piece::address));
        return pieces;
    }
}
