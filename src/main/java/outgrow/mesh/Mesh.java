package outgrow.mesh;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Cells, edges and vertices in the order of a curve, and how they touch. A table holds its rows one after another. */
final class Mesh {
    /** A neighbour that does not exist. */
    static final int NONE = -1;

    /** The most edges at a vertex. */
    static final int VALENCE = 6;

    final Triangles triangles;
    final int[] cellEdges;
    final int[] edgeCells;
    final int[] edgeVertices;
    final int[] vertexEdges;

    /** The cells must not overlap, nor exceed the valence. */
    Mesh(Triangles unordered) {
        Curve curve = Curve.through(unordered);
        triangles = unordered.along(curve);
        Sides sides = new Sides(triangles);
        int sideCount = triangles.cornerVertices.length;

        // An edge takes its direction from the first side along it, so a boundary's normal points out of the mesh.
        int[] leading = curve.sort(
                IntStream.range(0, sideCount).filter(side -> {
                    int opposite = sides.opposite(side);
                    return opposite == NONE || side < opposite;
                }),
                triangles::middleOfSide);
        cellEdges = new int[sideCount];
        edgeCells = new int[2 * leading.length];
        edgeVertices = new int[2 * leading.length];
        for (int edge = 0; edge < leading.length; edge++) {
            int side = leading[edge];
            int opposite = sides.opposite(side);
            edgeVertices[2 * edge] = sides.start(side);
            edgeVertices[2 * edge + 1] = sides.end(side);
            edgeCells[2 * edge] = side / 3;
            edgeCells[2 * edge + 1] = opposite == NONE ? NONE : opposite / 3;
            cellEdges[side] = edge;
            if (opposite != NONE) {
                cellEdges[opposite] = edge;
            }
        }

        vertexEdges = new int[VALENCE * vertexCount()];
        Arrays.fill(vertexEdges, NONE);
        int[] valences = new int[vertexCount()];
        for (int end = 0; end < edgeVertices.length; end++) {
            int vertex = edgeVertices[end];
            vertexEdges[VALENCE * vertex + valences[vertex]++] = end / 2;
        }
        for (int vertex = 0; vertex < valences.length; vertex++) {
            sortEdgesAround(vertex, valences[vertex]);
        }
    }

    int cellCount() {
        return triangles.cellCount();
    }

    int edgeCount() {
        return edgeCells.length / 2;
    }

    int vertexCount() {
        return triangles.vertices.count();
    }

    long boundaryEdgeCount() {
        return IntStream.of(edgeCells).filter(cell -> cell == NONE).count();
    }

    int[] cellCells() {
        return table(cellEdges.length, side -> edgeCells[2 * cellEdges[side] + (leads(side) ? 1 : 0)]);
    }

    int[] cellEdgeSigns() {
        return table(cellEdges.length, side -> leads(side) ? 1 : -1);
    }

    int[] vertexCells() {
        return table(vertexEdges.length, i -> vertexEdges[i] == NONE ? NONE : cellAfter(i / VALENCE, vertexEdges[i]));
    }

    int[] vertexVertices() {
        return table(vertexEdges.length, i -> vertexEdges[i] == NONE ? NONE : farEnd(i / VALENCE, vertexEdges[i]));
    }

    int[] vertexEdgeSigns() {
        return table(
                vertexEdges.length, i -> vertexEdges[i] == NONE ? 0 : starts(i / VALENCE, vertexEdges[i]) ? -1 : 1);
    }

    /** Anticlockwise; at a boundary, so that the gap comes last. */
    private void sortEdgesAround(int vertex, int valence) {
        Vector centre = triangles.vertices.get(vertex);
        Vector east = centre.tangent();
        Vector north = centre.cross(east);
        int[] edges = new int[valence];
        double[] angles = new double[valence];
        for (int n = 0; n < valence; n++) {
            int edge = vertexEdges[VALENCE * vertex + n];
            Vector outward = triangles.vertices.get(farEnd(vertex, edge)).minus(centre);
            double angle = StrictMath.atan2(outward.dot(north), outward.dot(east));
            int place = n;
            for (; place > 0 && angles[place - 1] > angle; place--) {
                angles[place] = angles[place - 1];
                edges[place] = edges[place - 1];
            }
            angles[place] = angle;
            edges[place] = edge;
        }
        int last = valence - 1;
        while (last >= 0 && cellAfter(vertex, edges[last]) != NONE) {
            last--;
        }
        for (int n = 0; n < valence; n++) {
            vertexEdges[VALENCE * vertex + n] = edges[(last + 1 + n) % valence];
        }
    }

    private boolean leads(int side) {
        return edgeCells[2 * cellEdges[side]] == side / 3;
    }

    private boolean starts(int vertex, int edge) {
        return edgeVertices[2 * edge] == vertex;
    }

    private int farEnd(int vertex, int edge) {
        return edgeVertices[2 * edge + (starts(vertex, edge) ? 1 : 0)];
    }

    /** Going anticlockwise round the vertex. */
    private int cellAfter(int vertex, int edge) {
        return edgeCells[2 * edge + (starts(vertex, edge) ? 0 : 1)];
    }

    private static int[] table(int length, IntUnaryOperator entry) {
        int[] table = new int[length];
        Arrays.setAll(table, entry);
        return table;
    }
}
