package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import outgrow.driver.Environment;

/** A netCDF file whose variables are read and written whole, by name. */
public final class ArrayFile implements AutoCloseable {
    /** In place of a variable's name, for the file's own attributes. */
    public static final String GLOBAL = "";

    private static final int OFFSETS_OF_64_BITS = 0x200;
    private static final int NO_FILL = 0x100;

    private final NetcdfFile file;

    private ArrayFile(NetcdfFile file) {
        this.file = file;
    }

    /** {@code remedy} is for a file that cannot be opened. */
    public static ArrayFile open(Environment environment, Path path, String remedy) throws IOException {
        return new ArrayFile(NetcdfFile.open(new Native(environment), path, path, remedy));
    }

    /** The file appears whole or not at all. {@code contents} must define everything before it writes. */
    public static <T> T create(Environment environment, Path path, Function<ArrayFile, T> contents) throws IOException {
        try (Output result = new Output(path)) {
            T answer;
            try (NetcdfFile file =
                    NetcdfFile.create(new Native(environment), result.draft(), path, OFFSETS_OF_64_BITS)) {
                file.integer("nc_set_fill", file.id(), NO_FILL);
                answer = contents.apply(new ArrayFile(file));
            }
            result.finish();
            return answer;
        }
    }

    public boolean has(String variable) {
        return file.library().call("nc_inq_varid", file.id(), variable, new int[1]) == 0;
    }

    public long[] shape(String variable) {
        return variable(variable).shape();
    }

    public int[] integers(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_INT, Slab.elementsOf(shape(name)));
            variable(name).check("nc_get_var_int", values);
            return values.toArray(JAVA_INT);
        }
    }

    public double[] reals(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_DOUBLE, Slab.elementsOf(shape(name)));
            variable(name).check("nc_get_var_double", values);
            return values.toArray(JAVA_DOUBLE);
        }
    }

    public Optional<String> textAttribute(String variable, String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(attributeLength(variable, name) + 1);
            return file.library().call("nc_get_att_text", file.id(), idOf(variable), name, text) == 0
                    ? Optional.of(text.getString(0))
                    : Optional.empty();
        }
    }

    public OptionalDouble numberAttribute(String variable, String name) {
        long[] bits = {0};
        return attributeLength(variable, name) == 1
                        && file.library().call("nc_get_att_double", file.id(), idOf(variable), name, bits) == 0
                ? OptionalDouble.of(Double.longBitsToDouble(bits[0]))
                : OptionalDouble.empty();
    }

    public void defineDimension(String name, int length) {
        file.integer("nc_def_dim", file.id(), name, length);
    }

    public void defineIntegers(String name, String... dimensions) {
        define(name, ElementType.INT32, dimensions);
    }

    public void defineReals(String name, String... dimensions) {
        define(name, ElementType.DOUBLE, dimensions);
    }

    public void setAttribute(String variable, String name, String text) {
        file.check("nc_put_att_text", file.id(), idOf(variable), name, text.getBytes(UTF_8).length, text);
    }

    public void setAttribute(String variable, String name, int value) {
        file.check("nc_put_att", file.id(), idOf(variable), name, ElementType.INT32.inNetcdf, 1, new int[] {value});
    }

    public void setAttribute(String variable, String name, double value) {
        long[] bits = {Double.doubleToLongBits(value)};
        file.check("nc_put_att", file.id(), idOf(variable), name, ElementType.DOUBLE.inNetcdf, 1, bits);
    }

    public void endDefinitions() {
        file.check("nc_enddef", file.id());
    }

    public void write(String name, int[] values) {
        write(variable(name), MemorySegment.ofArray(values));
    }

    public void write(String name, double[] values) {
        write(variable(name), MemorySegment.ofArray(values));
    }

    private static void write(Variable variable, MemorySegment values) {
        if (values.byteSize() != variable.bytes()) {
            throw new IllegalArgumentException(values.byteSize() + " bytes do not fill " + variable.label());
        }
        try (Arena arena = Arena.ofConfined()) {
            variable.check(
                    "nc_put_var", arena.allocate(values.byteSize(), Long.BYTES).copyFrom(values));
        }
    }

    private void define(String name, ElementType type, String... dimensions) {
        int[] ids = Stream.of(dimensions)
                .mapToInt(dimension -> file.integer("nc_inq_dimid", file.id(), dimension))
                .toArray();
        file.integer("nc_def_var", file.id(), name, type.inNetcdf, ids.length, ids);
    }

    /** Zero if there is no such attribute. */
    private long attributeLength(String variable, String name) {
        long[] length = {0};
        file.library().call("nc_inq_attlen", file.id(), idOf(variable), name, length);
        return length[0];
    }

    private int idOf(String variable) {
        return variable.equals(GLOBAL) ? NetcdfFile.GLOBAL : file.integer("nc_inq_varid", file.id(), variable);
    }

    private Variable variable(String name) {
        return Variable.of(file, file.id(), idOf(name));
    }

    @Override
    public void close() {
        file.close();
    }
}
