package outgrow.mesh;

import static outgrow.mesh.Mesh.NONE;

import java.util.Arrays;

/** Finds the sides of cells by their two vertices. Two cells that share an edge run along it in opposite directions. */
final class Sides {
    private final int[] cornerVertices;

    // The sides that start at each vertex, as linked lists.
    private final int[] first;
    private final int[] following;

    Sides(Triangles triangles) {
        cornerVertices = triangles.cornerVertices;
        first = new int[triangles.vertices.count()];
        following = new int[cornerVertices.length];
        Arrays.fill(first, NONE);
        for (int side = cornerVertices.length - 1; side >= 0; side--) {
            following[side] = first[start(side)];
            first[start(side)] = side;
        }
    }

    int start(int side) {
        return cornerVertices[side];
    }

    int end(int side) {
        return cornerVertices[Triangles.next(side)];
    }

    /** The first such side, or NONE. */
    int between(int start, int end) {
        int side = first[start];
        while (side != NONE && end(side) != end) {
            side = following[side];
        }
        return side;
    }

    /** NONE at a boundary. */
    int opposite(int side) {
        return between(end(side), start(side));
    }
}
