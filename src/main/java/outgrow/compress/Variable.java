package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code path} has the names of its groups, as in /ocean/salt. */
record Variable(NetcdfFile file, int group, int id, String path, int type) {
    /** Values are read and written in pieces of up to this size. */
    static final long PIECE_BYTES = 8 << 20;

    private static final int STRING = 12;

    static Variable of(NetcdfFile file, int group, int id) {
        String path = file.pathOf(group) + "/" + file.name("nc_inq_varname", group, id);
        return new Variable(file, group, id, path, file.integer("nc_inq_vartype", group, id));
    }

    String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    String label() {
        return path.substring(1) + " in " + file.label();
    }

    int[] dimensions() {
        int[] dimensions = new int[file.integer("nc_inq_varndims", group, id)];
        file.check("nc_inq_vardimid", group, id, dimensions);
        return dimensions;
    }

    long[] shape() {
        return IntStream.of(dimensions())
                .mapToLong(dimension -> file.size("nc_inq_dimlen", group, dimension))
                .toArray();
    }

    Optional<ElementType> element() {
        return ElementType.ofNetcdf(type);
    }

    /** Whether its values have a fixed size and no pointers. */
    boolean isPlain() {
        return type < STRING;
    }

    long elementBytes() {
        return file.size("nc_inq_type", group, type, 0);
    }

    long bytes() {
        return Slab.elementsOf(shape()) * elementBytes();
    }

    long[] tile() {
        return Slab.tileFor(shape(), PIECE_BYTES / elementBytes());
    }

    Iterable<Slab> slabs() {
        return Slab.covering(shape(), tile());
    }

    /** What one stored unit stands for. */
    double scale() {
        long[] length = {0};
        long[] bits = {Double.doubleToLongBits(1)};
        if (file.library().call("nc_inq_attlen", group, id, "scale_factor", length) == 0 && length[0] == 1) {
            file.library().call("nc_get_att_double", group, id, "scale_factor", bits);
        }
        return Math.abs(Double.longBitsToDouble(bits[0]));
    }

    /** For each dimension. An unlimited one may belong to any group above. */
    boolean[] unlimited() {
        List<Integer> ids = new ArrayList<>();
        int[] holder = {group};
        do {
            int[] count = {0};
            file.check("nc_inq_unlimdims", holder[0], count, 0);
            int[] found = new int[count[0]];
            file.check("nc_inq_unlimdims", holder[0], count, found);
            IntStream.of(found).forEach(ids::add);
        } while (file.library().call("nc_inq_grp_parent", holder[0], holder) == 0);
        int[] dimensions = dimensions();
        boolean[] unlimited = new boolean[dimensions.length];
        for (int i = 0; i < unlimited.length; i++) {
            unlimited[i] = ids.contains(dimensions[i]);
        }
        return unlimited;
    }

    /** For a plain type. */
    MemorySegment fillValue() {
        MemorySegment value = Arena.ofAuto().allocate(elementBytes(), Long.BYTES);
        check("nc_inq_var_fill", new int[1], value);
        return value;
    }

    static void fill(MemorySegment values, MemorySegment value) {
        values.elements(MemoryLayout.sequenceLayout(value.byteSize(), JAVA_BYTE))
                .forEach(each -> each.copyFrom(value));
    }

    /**
     * A variable may be shorter than an unlimited dimension. netCDF then misplaces its values and fills too little,
     * unless that dimension is the outermost one of the request.
     */
    MemorySegment read(Slab slab, Arena arena) {
        MemorySegment values = arena.allocate(slab.elements() * elementBytes(), Long.BYTES);
        boolean[] unlimited = unlimited();
        int innermost = IntStream.range(0, unlimited.length)
                .filter(i -> unlimited[i])
                .max()
                .orElse(0);
        if (innermost > 0 && isPlain()) {
            fill(values, fillValue());
        }
        long[] piece = slab.count.clone();
        Arrays.fill(piece, 0, innermost, 1);
        MemorySegment rest = values;
        for (Slab part : Slab.covering(slab.count, piece)) {
            Arrays.setAll(part.start, i -> part.start[i] + slab.start[i]);
            file.checkFor(label(), "nc_get_vara", group, id, part.start, part.count, rest);
            rest = rest.asSlice(part.elements() * elementBytes());
        }
        return values;
    }

    void write(Slab slab, MemorySegment values) {
        file.checkFor(label(), "nc_put_vara", group, id, slab.start, slab.count, values);
    }

    /** Frees the strings and lists that reading has allocated. */
    void release(Slab slab, MemorySegment values) {
        if (!isPlain()) {
            file.check("nc_reclaim_data", group, type, values, slab.elements());
        }
    }

    void check(String function, Object... arguments) {
        file.checkFor(
                label(),
                function,
                Stream.concat(Stream.of(group, id), Stream.of(arguments)).toArray());
    }
}
