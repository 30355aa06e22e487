package outgrow.compress;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import outgrow.diagnostics.Failure;

/** A netCDF-4 file as HDF5 sees it. That can store chunks which other threads have compressed, and tell their sizes. */
final class Datasets implements AutoCloseable {
    private static final int READ_WRITE = 1;

    private final Native library;
    private final Path label;
    private final long file;
    private final Map<String, Long> open = new HashMap<>();

    Datasets(Native library, Path path, Path label) {
        this.library = library;
        this.label = label;
        this.file = checked(library.word("H5Fopen", path, READ_WRITE, 0));
    }

    void extend(Variable variable, long[] shape) {
        checked(library.call("H5Dset_extent", dataset(variable), shape));
    }

    void writeChunk(Variable variable, long[] start, MemorySegment bytes) {
        checked(library.call("H5Dwrite_chunk", dataset(variable), 0, 0, start, bytes.byteSize(), bytes));
    }

    long storedBytes(Variable variable) {
        return library.word("H5Dget_storage_size", dataset(variable));
    }

    /** A variable that has a dimension's name, and is not its coordinate, has another name here. */
    private long dataset(Variable variable) {
        return open.computeIfAbsent(variable.path(), path -> {
            String renamed = path.substring(0, path.lastIndexOf('/')) + "/_nc4_non_coord_" + variable.name();
            return checked(library.word(
                    "H5Dopen2", file, library.call("H5Lexists", file, renamed, 0) > 0 ? renamed : path, 0));
        });
    }

    private long checked(long result) {
        if (result < 0) {
            throw Failure.of("cannot write " + label + ": HDF5 failed", "Check that the disk has room.");
        }
        return result;
    }

    @Override
    public void close() {
        open.values().forEach(dataset -> checked(library.call("H5Dclose", dataset)));
        checked(library.call("H5Fclose", file));
    }
}
