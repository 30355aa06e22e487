package outgrow.mesh;

import static outgrow.mesh.Mesh.NONE;

import java.util.Arrays;

/**
 * Joins cells that each give their own corners. Distance in space decides, so rounding, the date line and the poles
 * need no care.
 */
final class Corners {
    /** Corners are one vertex if they are closer than this share of the shortest side. */
    private static final double TOLERANCE = 0.05;

    /** Sides below this belong to cells without area, which are reported later. It is 6 mm on the Earth. */
    private static final double LEAST_SIDE = 1e-9;

    private final double tolerance;
    private final Points vertices;

    // A hash table from boxes in space to lists of vertices.
    private final int[] first;
    private final int[] following;

    private Corners(int count, double tolerance) {
        this.tolerance = tolerance;
        vertices = new Points(count);
        first = new int[count];
        following = new int[count];
        Arrays.fill(first, NONE);
    }

    /** Three for each cell. */
    static Triangles merged(Points corners) {
        double shortest = 1;
        for (int corner = 0; corner < corners.count(); corner++) {
            double side = corners.get(corner)
                    .minus(corners.get(Triangles.next(corner)))
                    .length();
            shortest = side < LEAST_SIDE ? shortest : Math.min(shortest, side);
        }
        Corners table = new Corners(corners.count(), TOLERANCE * shortest);
        int[] cornerVertices = new int[corners.count()];
        Arrays.setAll(cornerVertices, corner -> table.vertexAt(corners.get(corner)));
        return new Triangles(Points.of(table.vertices.count(), table.vertices::get), cornerVertices);
    }

    private int vertexAt(Vector point) {
        for (long x = box(point.x() - tolerance); x <= box(point.x() + tolerance); x++) {
            for (long y = box(point.y() - tolerance); y <= box(point.y() + tolerance); y++) {
                for (long z = box(point.z() - tolerance); z <= box(point.z() + tolerance); z++) {
                    for (int vertex = first[bucket(x, y, z)]; vertex != NONE; vertex = following[vertex]) {
                        if (vertices.get(vertex).minus(point).length() < tolerance) {
                            return vertex;
                        }
                    }
                }
            }
        }
        int vertex = vertices.add(point);
        int bucket = bucket(box(point.x()), box(point.y()), box(point.z()));
        following[vertex] = first[bucket];
        first[bucket] = vertex;
        return vertex;
    }

    /** Wide enough that most searches need one box, and narrow enough to hold one vertex. */
    private long box(double coordinate) {
        return (long) Math.floor(coordinate / (10 * tolerance));
    }

    private int bucket(long x, long y, long z) {
        long mixer = 0x9E3779B97F4A7C15L;
        long mixed = ((x * mixer + y) * mixer + z) * mixer;
        return (int) ((mixed >>> 32) % first.length);
    }
}
