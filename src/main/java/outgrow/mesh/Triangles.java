package outgrow.mesh;

import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Cells and their vertices. Corner {@code 3 * c + n} is the n-th of cell c, anticlockwise. The side from that corner to
 * the next has the same number.
 */
final class Triangles {
    final Points vertices;
    final int[] cornerVertices;

    /** Each cell's index before any reordering. */
    final int[] sourceCells;

    Triangles(Points vertices, int[] cornerVertices) {
        this(
                vertices,
                cornerVertices,
                IntStream.range(0, cornerVertices.length / 3).toArray());
    }

    private Triangles(Points vertices, int[] cornerVertices, int[] sourceCells) {
        this.vertices = vertices;
        this.cornerVertices = cornerVertices;
        this.sourceCells = sourceCells;
    }

    static int next(int corner) {
        return corner % 3 == 2 ? corner - 2 : corner + 1;
    }

    int cellCount() {
        return cornerVertices.length / 3;
    }

    Vector corner(int corner) {
        return vertices.get(cornerVertices[corner]);
    }

    Vector middleOfSide(int side) {
        return corner(side).halfwayTo(corner(next(side)));
    }

    Vector centroid(int cell) {
        return corner(3 * cell).plus(corner(3 * cell + 1)).plus(corner(3 * cell + 2));
    }

    Vector circumcentre(int cell) {
        return Vector.normal(corner(3 * cell), corner(3 * cell + 1), corner(3 * cell + 2))
                .unit();
    }

    double area(int cell) {
        return Vector.area(corner(3 * cell), corner(3 * cell + 1), corner(3 * cell + 2));
    }

    /** A part that was cut from a larger grid may keep all of its vertices. */
    IntStream usedVertices() {
        BitSet used = new BitSet(vertices.count());
        IntStream.of(cornerVertices).forEach(used::set);
        return used.stream();
    }

    /** Also drops the vertices that no cell has. */
    Triangles along(Curve curve) {
        int[] vertexOrder = curve.sort(usedVertices(), vertices::get);
        int[] renumbered = new int[vertices.count()];
        for (int i = 0; i < vertexOrder.length; i++) {
            renumbered[vertexOrder[i]] = i;
        }
        int[] cellOrder = curve.sort(IntStream.range(0, cellCount()), this::centroid);
        return new Triangles(
                Points.of(vertexOrder.length, i -> vertices.get(vertexOrder[i])),
                IntStream.range(0, cornerVertices.length)
                        .map(corner -> renumbered[cornerVertices[3 * cellOrder[corner / 3] + corner % 3]])
                        .toArray(),
                IntStream.of(cellOrder).map(cell -> sourceCells[cell]).toArray());
    }
}
