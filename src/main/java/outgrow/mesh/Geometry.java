package outgrow.mesh;

import static outgrow.mesh.Mesh.NONE;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The places, lengths and areas of a mesh on a sphere. */
final class Geometry {
    final Points cellCentres;
    final Points edgeMiddles;
    final double radius;

    private final Mesh mesh;

    Geometry(Mesh mesh, double radius) {
        this.mesh = mesh;
        this.radius = radius;
        cellCentres = Points.of(mesh.cellCount(), mesh.triangles::circumcentre);
        edgeMiddles = Points.of(mesh.edgeCount(), edge -> endOf(edge, 0).halfwayTo(endOf(edge, 1)));
    }

    double[] cellAreas() {
        return each(mesh.cellCount(), cell -> radius * radius * mesh.triangles.area(cell));
    }

    /** Pieces count with their sign, so the total is the mesh's area even if a circumcentre lies outside its cell. */
    double[] vertexAreas() {
        Triangles triangles = mesh.triangles;
        double[] areas = new double[mesh.vertexCount()];
        for (int side = 0; side < mesh.cellEdges.length; side++) {
            // The centre is equally far from both ends, so the side's two halves make equal triangles with it.
            double half = Vector.area(
                            triangles.corner(side), edgeMiddles.get(mesh.cellEdges[side]), cellCentres.get(side / 3))
                    * radius
                    * radius;
            areas[triangles.cornerVertices[side]] += half;
            areas[triangles.cornerVertices[Triangles.next(side)]] += half;
        }
        return areas;
    }

    double[] edgeLengths() {
        return each(mesh.edgeCount(), edge -> radius * endOf(edge, 0).angleTo(endOf(edge, 1)));
    }

    /** One that would leave the mesh ends at its boundary. */
    double[] dualEdgeLengths() {
        return each(mesh.edgeCount(), edge -> {
            int second = mesh.edgeCells[2 * edge + 1];
            Vector end = second == NONE ? edgeMiddles.get(edge) : cellCentres.get(second);
            return radius * cellCentres.get(mesh.edgeCells[2 * edge]).angleTo(end);
        });
    }

    private Vector endOf(int edge, int end) {
        return mesh.triangles.vertices.get(mesh.edgeVertices[2 * edge + end]);
    }

    private static double[] each(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).toArray();
    }
}
