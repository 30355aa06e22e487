package outgrow.compress;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import outgrow.driver.Environment;

/** Writes an array of any size as a netCDF file. */
public final class ArrayWriter {
    /** Is asked for the bytes in order, and gets zeros to fill. */
    public interface Source {
        void read(long offset, MemorySegment into) throws IOException;
    }

    private final Native library;

    public ArrayWriter(Environment environment) throws IOException {
        library = new Native(environment);
    }

    /** The variable gets the name as far as netCDF allows. */
    public void write(String name, String type, List<Long> shape, Source source, Path output) throws IOException {
        try (Output result = new Output(output)) {
            try (NetcdfFile file = NetcdfFile.create(library, result.draft(), output, NetcdfFile.NETCDF4)) {
                String allowed =
                        name.replaceAll("[/\\p{Cntrl}]|^[\\p{Punct} ]| $", "_").replaceFirst("^([xyz]|d\\d+)$", "$1_");
                fill(
                        file.define(
                                allowed,
                                ElementType.named(type).inNetcdf,
                                shape.stream().mapToLong(Long::longValue).toArray()),
                        source);
            }
            result.finish();
        }
    }

    static void fill(Variable variable, Source source) throws IOException {
        long offset = 0;
        for (Slab slab : variable.slabs()) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment values = arena.allocate(slab.elements() * variable.elementBytes(), Long.BYTES);
                source.read(offset, values);
                variable.write(slab, values);
                offset += values.byteSize();
            }
        }
    }

    /** Returns whether the frame has filled {@code into}. */
    public boolean decompressZstd(MemorySegment frame, MemorySegment into) {
        return library.word("outgrow_tool_unzstd", into, into.byteSize(), frame, frame.byteSize()) == into.byteSize();
    }
}
