package outgrow.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import outgrow.generator.Grid.Layout;

/** The grids of one program. Names at file scope end in {@code suffix}, so that programs can share a file. */
record Data(String suffix, int rows, int columns, boolean sizesAreConstant, List<Grid> grids) {
    static Data random(Dice dice, String suffix) {
        record Shape(int rows, int columns) {}
        Shape shape = dice.among(List.of(
                new Shape(dice.between(3, 9), dice.between(3, 9)), // some threads get no iteration
                new Shape(dice.between(10, 90), dice.between(10, 90)),
                new Shape(dice.between(10, 90), dice.between(10, 90)),
                new Shape(dice.between(300, 2000), dice.between(3, 9)),
                new Shape(dice.between(4, 24), 512 * dice.between(1, 4)), // rows of whole pages
                new Shape(dice.between(260, 400), dice.between(260, 330)))); // serial loops are worth splitting
        List<Grid> grids = new ArrayList<>();
        Layout layout = dice.among(List.of(Layout.values()));
        for (String letter : List.of("a", "b", "c", "d").subList(0, dice.between(2, 4))) {
            // Fields and pooled grids are only of interest when there are several.
            layout = dice.oneIn(2) ? layout : dice.among(List.of(Layout.values()));
            String type = dice.among("uint8_t", "uint16_t", "uint32_t", "uint64_t", "uint64_t");
            grids.add(new Grid(layout == Layout.STATIC ? letter + suffix : letter, type, layout));
        }
        return new Data(suffix, shape.rows(), shape.columns(), dice.oneIn(3), List.copyOf(grids));
    }

    List<Grid> otherThan(Grid grid) {
        return grids.stream().filter(other -> !other.equals(grid)).toList();
    }

    String fileScope() {
        String statics = with(Layout.STATIC)
                .map(grid -> "static %s %s[%d][%d];\n".formatted(grid.type(), grid.name(), rows, columns))
                .collect(joining());
        String fields = with(Layout.FIELD)
                .map(grid -> "%s %s;\n".formatted(grid.type(), grid.name()))
                .collect(joining());
        return statics + ifAny(Layout.FIELD, "struct cell%s {\n%s};\n".formatted(suffix, fields));
    }

    String allocation() {
        String sizes = sizesAreConstant ? "enum { n = %d, m = %d };\n" : "int n = opaque(%d), m = opaque(%d);\n";
        return sizes.formatted(rows, columns)
                + ifAny(Layout.FIELD, cells() + " = malloc(n * m * sizeof *cells);\n")
                + ifAny(
                        Layout.POOLED,
                        "char *pool = malloc(%d * 8 * (n * m + 1)), *unused = pool;\n".formatted(grids.size()))
                + forEach(Grid::allocation);
    }

    String release() {
        return forEach(Grid::release) + ifAny(Layout.FIELD, "free(cells);\n") + ifAny(Layout.POOLED, "free(pool);\n");
    }

    /** Those of a function that works on the grids. */
    String parameters() {
        return "int n, int m"
                + ifAny(Layout.FIELD, ", " + cells())
                + forEach(grid -> grid.parameter().isEmpty() ? "" : ", " + grid.parameter());
    }

    String arguments() {
        return "n, m"
                + ifAny(Layout.FIELD, ", cells")
                + forEach(grid -> grid.parameter().isEmpty() ? "" : ", " + grid.name());
    }

    String forEach(Function<Grid, String> code) {
        return grids.stream().map(code).collect(joining());
    }

    private String cells() {
        return "struct cell" + suffix + " *cells";
    }

    private Stream<Grid> with(Layout layout) {
        return grids.stream().filter(grid -> grid.layout() == layout);
    }

    private String ifAny(Layout layout, String code) {
        return with(layout).findAny().isPresent() ? code : "";
    }
}
