package outgrow.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import outgrow.compress.ArrayFile;
import outgrow.driver.Environment;

/** A mesh file as a program reads it, and what docs/grid-meshes.md promises of every one. */
final class StoredMesh implements AutoCloseable {
    final ArrayFile file;
    final int cells;
    final int edges;
    final int vertices;
    final double radius;

    private final Map<String, int[]> tables = new HashMap<>();
    private final Map<String, double[]> reals = new HashMap<>();

    StoredMesh(Path path) throws IOException {
        file = ArrayFile.open(Environment.current(), path, "");
        cells = reals("cell_lon").length;
        edges = reals("edge_lon").length;
        vertices = reals("vertex_lon").length;
        radius = file.numberAttribute(ArrayFile.GLOBAL, "sphere_radius").orElseThrow();
    }

    double[] reals(String name) {
        return reals.computeIfAbsent(name, file::reals);
    }

    int[] table(String name) {
        return tables.computeIfAbsent(name, file::integers);
    }

    /** {@code n} wraps round. */
    int at(String table, int row, int n) {
        int width = table.startsWith("cell") ? 3 : table.startsWith("edge") ? 2 : 6;
        return table(table)[width * row + n % width];
    }

    Vector place(String location, int index) {
        return Vector.at(
                Math.toRadians(reals(location + "_lon")[index]), Math.toRadians(reals(location + "_lat")[index]));
    }

    Vector corner(int cell, int n) {
        return place("vertex", at("cell_vertices", cell, n));
    }

    int valence(int vertex) {
        return (int) IntStream.range(0, 6)
                .filter(n -> at("vertex_edges", vertex, n) >= 0)
                .count();
    }

    long boundaryEdges() {
        return IntStream.range(0, edges)
                .filter(edge -> at("edge_cells", edge, 1) < 0)
                .count();
    }

    double total(String measure) {
        return DoubleStream.of(reals(measure)).sum();
    }

    /** For each of so many equal blocks of cells, the edges that lead to another block. */
    IntStream cutEdges(int blocks) {
        int[] cut = new int[blocks];
        for (int side = 0; side < 3 * cells; side++) {
            int block = side / 3 * blocks / cells;
            int neighbour = table("cell_cells")[side];
            cut[block] += neighbour >= 0 && neighbour * blocks / cells != block ? 1 : 0;
        }
        return IntStream.of(cut);
    }

    void assertCoversTheSphere() {
        assertThat(vertices - edges + cells).as("Euler's characteristic").isEqualTo(2);
        assertThat(boundaryEdges()).isZero();
        assertThat(total("cell_area")).isCloseTo(4 * Math.PI * radius * radius, withinPercentage(1e-10));
        assertThat(IntStream.range(0, vertices).map(this::valence).filter(valence -> valence != 6))
                .hasSize(12)
                .containsOnly(5);
    }

    void assertConsistent() {
        assertAll("cell_edges", 3 * cells, this::sideAgreesWithItsEdge);
        assertAll("vertex_edges", 6 * vertices, this::spokeAgreesWithItsEdge);
        assertThat(IntStream.range(0, vertices).map(this::valence).sum()).isEqualTo(2 * edges);
        assertThat(3L * cells + boundaryEdges()).isEqualTo(2L * edges);
        assertAll(
                "anticlockwise",
                cells,
                cell -> corner(cell, 0).cross(corner(cell, 1)).dot(corner(cell, 2)) > 0);
        assertAll("circumcentres", 3 * cells, side -> {
            Vector centre = place("cell", side / 3);
            return centre.dot(corner(side / 3, side)) > 0
                    && isClose(centre.angleTo(corner(side / 3, side)), centre.angleTo(corner(side / 3, side + 1)));
        });
        assertAll("lengths", edges, this::edgeHasItsLengths);
        assertThat(total("vertex_area") / total("cell_area")).isCloseTo(1, within(1e-12));
        assertAll("vertex_area", vertices, this::dualCellHasItsArea);
    }

    private boolean sideAgreesWithItsEdge(int side) {
        int cell = side / 3;
        int edge = at("cell_edges", cell, side);
        int sign = at("cell_edge_sign", cell, side);
        int near = sign == 1 ? 0 : 1;
        return Math.abs(sign) == 1
                && at("edge_cells", edge, near) == cell
                && at("edge_cells", edge, near + 1) == at("cell_cells", cell, side)
                && at("edge_vertices", edge, near) == at("cell_vertices", cell, side)
                && at("edge_vertices", edge, near + 1) == at("cell_vertices", cell, side + 1);
    }

    private boolean spokeAgreesWithItsEdge(int spoke) {
        int vertex = spoke / 6;
        int n = spoke % 6;
        int edge = at("vertex_edges", vertex, n);
        int cell = at("vertex_cells", vertex, n);
        int far = at("vertex_vertices", vertex, n);
        int sign = at("vertex_edge_sign", vertex, n);
        if (n >= valence(vertex)) {
            return edge == -1 && cell == -1 && far == -1 && sign == 0;
        }
        int near = sign == 1 ? 1 : 0;
        List<Integer> sides = List.of(edge, at("vertex_edges", vertex, (n + 1) % valence(vertex)));
        Vector anticlockwise = place("vertex", vertex).cross(place("vertex", far));
        return at("edge_vertices", edge, near) == vertex
                && at("edge_vertices", edge, near + 1) == far
                && at("edge_cells", edge, near) == cell
                && (cell < 0
                        || IntStream.range(0, 3)
                                        .filter(side -> sides.contains(at("cell_edges", cell, side)))
                                        .count()
                                == 2)
                && Math.signum(normal(edge).dot(anticlockwise)) == sign;
    }

    private boolean edgeHasItsLengths(int edge) {
        Vector start = place("vertex", at("edge_vertices", edge, 0));
        Vector end = place("vertex", at("edge_vertices", edge, 1));
        double length = reals("edge_length")[edge] / radius;
        return isClose(2 * Math.asin(end.minus(start).length() / 2), length)
                && isClose(2 * start.angleTo(place("edge", edge)), length)
                && isClose(2 * end.angleTo(place("edge", edge)), length)
                && isClose(2 * Math.asin(normal(edge).length() / 2), reals("dual_edge_length")[edge] / radius);
    }

    /** By the polygon's angles, which the product does not use. */
    private boolean dualCellHasItsArea(int vertex) {
        int valence = valence(vertex);
        if (IntStream.range(0, valence).anyMatch(n -> at("vertex_cells", vertex, n) < 0)) {
            return reals("vertex_area")[vertex] > 0;
        }
        List<Vector> ring = IntStream.range(0, valence + 2)
                .mapToObj(n -> place("cell", at("vertex_cells", vertex, n % valence)))
                .toList();
        double turns = IntStream.range(0, valence)
                .mapToDouble(n -> ring.get(n)
                        .cross(ring.get(n + 1))
                        .angleTo(ring.get(n + 1).cross(ring.get(n + 2))))
                .sum();
        return isClose(2 * Math.PI - turns, reals("vertex_area")[vertex] / radius / radius);
    }

    private Vector normal(int edge) {
        int second = at("edge_cells", edge, 1);
        return (second < 0 ? place("edge", edge) : place("cell", second))
                .minus(place("cell", at("edge_cells", edge, 0)));
    }

    private static boolean isClose(double one, double other) {
        return Math.abs(one - other) < 1e-11;
    }

    private static void assertAll(String what, int count, IntPredicate holds) {
        assertThat(IntStream.range(0, count).filter(holds.negate()).limit(5))
                .as("failures of %s", what)
                .isEmpty();
    }

    @Override
    public void close() {
        file.close();
    }
}
