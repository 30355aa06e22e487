package outgrow.compress;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;

/** An open file. {@code label} is what the user calls it. */
record NetcdfFile(Native library, int id, Path label, boolean writing) implements AutoCloseable {
    static final int GLOBAL = -1;
    static final int NETCDF4 = 0x1000;
    static final int CLASSIC_MODEL = 0x100;
    static final int NAME_BYTES = 257;
    static final String INPUTS = "Name a complete netCDF file, a .csv file, or a raw array with --shape.";

    private static final int FORMAT_NETCDF4 = 3;
    private static final int FORMAT_NETCDF4_CLASSIC = 4;
    private static final int HDF_ERROR = -101;
    private static final int NO_FILTER = -136;

    static NetcdfFile open(Native library, Path path, Path label) {
        return open(library, path, label, INPUTS);
    }

    static NetcdfFile open(Native library, Path path, Path label, String remedy) {
        new InputFile(path, remedy).require();
        int[] id = {0};
        int status = library.call("nc_open", path.toAbsolutePath(), 0, id);
        if (status != 0) {
            throw Failure.of("cannot read " + label + ": " + library.text("nc_strerror", status), remedy);
        }
        return new NetcdfFile(library, id[0], label, false);
    }

    static NetcdfFile create(Native library, Path path, Path label, int mode) {
        int[] id = {0};
        new NetcdfFile(library, 0, label, true).check("nc_create", path.toAbsolutePath(), mode, id);
        return new NetcdfFile(library, id[0], label, true);
    }

    boolean isNetcdf4() {
        int format = integer("nc_inq_format", id);
        return format == FORMAT_NETCDF4 || format == FORMAT_NETCDF4_CLASSIC;
    }

    void check(String function, Object... arguments) {
        checkFor(label.toString(), function, arguments);
    }

    void checkFor(String subject, String function, Object... arguments) {
        int status = library.call(function, arguments);
        if (status != 0) {
            throw Failure.of(
                    "cannot " + (writing ? "write " : "read ") + subject + ": " + library.text("nc_strerror", status),
                    status == NO_FILTER
                            ? "Install the filter's library, or add its plugin's directory to HDF5_PLUGIN_PATH."
                            : !writing
                                    ? "The file may be damaged; restore it from a copy."
                                    : status > 0 || status == HDF_ERROR
                                            ? "Check that the directory is writable and the disk has room."
                                            : "Check the rule for it.");
        }
    }

    /** For a function whose last argument takes an int. */
    int integer(String function, Object... arguments) {
        int[] result = {0};
        check(function, with(arguments, result));
        return result[0];
    }

    /** For one whose last takes a size. */
    long size(String function, Object... arguments) {
        long[] result = {0};
        check(function, with(arguments, result));
        return result[0];
    }

    /** For one whose last takes a name. */
    String name(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES);
            check(function, with(arguments, name));
            return name.getString(0);
        }
    }

    /** For one that lists a group's ids of some kind. */
    int[] ids(String function, int group) {
        int[] count = {0};
        check(function, group, count, 0, 0);
        int[] ids = new int[count[0]];
        check(function, group, count, ids, 0);
        return ids;
    }

    /** Each before those inside it. */
    List<Integer> groups() {
        List<Integer> all = new ArrayList<>(List.of(id));
        for (int i = 0; i < all.size(); i++) {
            Arrays.stream(ids("nc_inq_grps", all.get(i))).forEach(all::add);
        }
        return all;
    }

    List<Variable> variables() {
        return groups().stream()
                .flatMap(group -> IntStream.range(0, integer("nc_inq_nvars", group))
                        .mapToObj(index -> Variable.of(this, group, index)))
                .toList();
    }

    String pathOf(int group) {
        return group == id ? "" : pathOf(integer("nc_inq_grp_parent", group)) + "/" + name("nc_inq_grpname", group);
    }

    /** In the root group, on new dimensions. */
    Variable define(String name, int type, long... shape) {
        int[] dimensions = IntStream.range(0, shape.length)
                .map(i -> integer(
                        "nc_def_dim",
                        id,
                        shape.length - i > 3 ? "d" + i : "xyz".substring(shape.length - i - 1, shape.length - i),
                        shape[i]))
                .toArray();
        return Variable.of(this, id, integer("nc_def_var", id, name, type, shape.length, dimensions));
    }

    private static Object[] with(Object[] arguments, Object last) {
        Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = last;
        return all;
    }

    @Override
    public void close() {
        check("nc_close", id);
    }
}
