package outgrow.compress;

import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Writes one variable as rows of its last dimension, or several of one dimension as columns under their names. */
final class CsvWriter {
    /** The attribute for a heading that is no valid name. */
    static final String HEADING = "heading";

    private CsvWriter() {}

    static boolean areColumns(List<Variable> variables) {
        return !variables.isEmpty()
                && variables.stream()
                        .allMatch(each -> each.dimensions().length == 1
                                && Arrays.equals(
                                        each.dimensions(), variables.getFirst().dimensions()));
    }

    static void write(List<Variable> variables, Path path) throws IOException {
        long[] shape = variables.getFirst().shape();
        long width = shape.length > 1 ? shape[shape.length - 1] : 1;
        try (BufferedWriter out = Files.newBufferedWriter(path)) {
            if (areColumns(variables)) {
                out.write(variables.stream().map(CsvWriter::headingOf).collect(Collectors.joining(",", "", "\n")));
            }
            long written = 0;
            for (Slab slab : Slab.covering(shape, Slab.tileFor(shape, (1 << 18) / variables.size()))) {
                try (Arena arena = Arena.ofConfined()) {
                    List<MemorySegment> values = variables.stream()
                            .map(each -> each.read(slab, arena))
                            .toList();
                    List<ElementType> types = variables.stream()
                            .map(each -> each.element().orElseThrow())
                            .toList();
                    for (long i = 0; i < slab.elements(); i++) {
                        for (int column = 0; column < values.size(); column++) {
                            String cell = types.get(column).format(values.get(column), i);
                            out.write(cell.equals("NaN") && width * values.size() > 1 ? "" : cell);
                            out.write(++written % (width * values.size()) == 0 ? '\n' : ',');
                        }
                    }
                }
            }
        }
    }

    private static String headingOf(Variable variable) {
        String heading = variable.name();
        long[] length = {0};
        try (Arena arena = Arena.ofConfined()) {
            if (variable.file().library().call("nc_inq_attlen", variable.group(), variable.id(), HEADING, length)
                    == 0) {
                MemorySegment text = arena.allocate(length[0] + 1);
                variable.check("nc_get_att_text", HEADING, text);
                heading = text.getString(0);
            }
        }
        return heading.matches(".*[,;\"\\t].*") ? '"' + heading.replace("\"", "\"\"") + '"' : heading;
    }
}
