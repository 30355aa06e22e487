package outgrow.mesh;

import java.util.stream.IntStream;

/** The icosahedron with a vertex at each pole, and its bisections. */
final class Icosahedron {
    static final int FACES = 20;

    private static final int NORTH_POLE = 10;
    private static final int SOUTH_POLE = 11;

    private Icosahedron() {}

    static Triangles refined(int refinements) {
        Triangles triangles = unrefined();
        for (int i = 0; i < refinements; i++) {
            triangles = bisected(triangles);
        }
        return triangles;
    }

    /** Ten vertices zigzag round the equator, the even ones to its north. */
    private static Triangles unrefined() {
        Points vertices = new Points(12);
        for (int i = 0; i < 10; i++) {
            vertices.add(Vector.at(i * Math.PI / 5, StrictMath.atan(i % 2 == 0 ? 0.5 : -0.5)));
        }
        vertices.add(new Vector(0, 0, 1));
        vertices.add(new Vector(0, 0, -1));
        IntStream corners = IntStream.range(0, 10).flatMap(west -> {
            int middle = (west + 1) % 10;
            int east = (west + 2) % 10;
            return west % 2 == 0
                    ? IntStream.of(west, east, NORTH_POLE, west, middle, east)
                    : IntStream.of(east, west, SOUTH_POLE, east, middle, west);
        });
        return new Triangles(vertices, corners.toArray());
    }

    /** Each cell becomes one at each of its corners, and one between those. */
    private static Triangles bisected(Triangles coarse) {
        int[] corners = coarse.cornerVertices;
        Points vertices = new Points(coarse.vertices.count() + corners.length / 2);
        IntStream.range(0, coarse.vertices.count()).forEach(vertex -> vertices.add(coarse.vertices.get(vertex)));
        Sides sides = new Sides(coarse);
        int[] middles = new int[corners.length];
        for (int side = 0; side < corners.length; side++) {
            int opposite = sides.opposite(side);
            middles[side] = opposite < side ? middles[opposite] : vertices.add(coarse.middleOfSide(side));
        }
        int[] fine = new int[4 * corners.length];
        for (int side = 0; side < corners.length; side++) {
            int next = Triangles.next(side);
            int firstOfCell = 12 * (side / 3);
            int first = firstOfCell + 3 * (side % 3);
            fine[first] = middles[side];
            fine[first + 1] = corners[next];
            fine[first + 2] = middles[next];
            fine[firstOfCell + 9 + side % 3] = middles[side];
        }
        return new Triangles(vertices, fine);
    }
}
