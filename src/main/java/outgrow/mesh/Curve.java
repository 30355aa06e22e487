package outgrow.mesh;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A Hilbert curve that passes through all of a mesh. */
final class Curve {
    /** A face has 2^15 steps each way, so that a position and an index fit in one long. */
    private static final int LEVELS = 15;

    private static final int INDEX_BITS = 30;
    private static final int STEPS = 1 << LEVELS;

    /** A mesh that stays within 60 degrees of its middle can be projected on one plane. */
    private static final double LEAST_REGIONAL_COSINE = 0.5;

    /**
     * The faces of a cube, in an order in which each one's curve starts at the corner where the last one's ended. Face
     * f faces along axis f + 1; its curve advances along axis f, and bulges along axis f + 2, all modulo 3.
     */
    private static final int[] OUTWARD_SIGNS = {-1, -1, 1, 1, 1, -1};

    private static final int[] ADVANCE_SIGNS = {1, 1, 1, -1, -1, -1};
    private static final int[] BULGE_SIGNS = {1, -1, -1, -1, 1, 1};

    private final ToLongFunction<Vector> position;

    private Curve(ToLongFunction<Vector> position) {
        this.position = position;
    }

    static Curve through(Triangles triangles) {
        int[] used = triangles.usedVertices().toArray();
        Points points = Points.of(used.length, i -> triangles.vertices.get(used[i]));
        Vector middle = IntStream.range(0, points.count())
                .mapToObj(points::get)
                .reduce(new Vector(0, 0, 0), Vector::plus)
                .unit();
        boolean regional =
                IntStream.range(0, points.count()).allMatch(i -> points.get(i).dot(middle) > LEAST_REGIONAL_COSINE);
        return new Curve(regional ? onPlane(points, middle) : Curve::onCube);
    }

    /** Returns the indices in the order in which the curve meets their points, which may have any length. */
    int[] sort(IntStream indices, IntFunction<Vector> point) {
        long[] keys = indices.mapToLong(i -> position.applyAsLong(point.apply(i)) << INDEX_BITS | i)
                .toArray();
        Arrays.sort(keys);
        return Arrays.stream(keys)
                .mapToInt(key -> (int) (key & ((1 << INDEX_BITS) - 1)))
                .toArray();
    }

    /** Fitted to the region, which the cube's curve would leave and enter many times. */
    private static ToLongFunction<Vector> onPlane(Points points, Vector middle) {
        Vector east = middle.tangent();
        Vector north = middle.cross(east);
        DoubleSummaryStatistics across = Arrays.stream(points.map(point -> point.dot(east) / point.dot(middle)))
                .summaryStatistics();
        DoubleSummaryStatistics up = Arrays.stream(points.map(point -> point.dot(north) / point.dot(middle)))
                .summaryStatistics();
        return point -> inSquare(
                (point.dot(east) / point.dot(middle) - across.getMin()) / (across.getMax() - across.getMin()),
                (point.dot(north) / point.dot(middle) - up.getMin()) / (up.getMax() - up.getMin()));
    }

    private static long onCube(Vector point) {
        int face = 0;
        double height = 0;
        for (int each = 0; each < OUTWARD_SIGNS.length; each++) {
            double outward = OUTWARD_SIGNS[each] * point.along((each + 1) % 3);
            if (outward > height) {
                face = each;
                height = outward;
            }
        }
        double advance = ADVANCE_SIGNS[face] * point.along(face % 3) / height;
        double bulge = BULGE_SIGNS[face] * point.along((face + 2) % 3) / height;
        return (long) face << (2 * LEVELS) | inSquare((advance + 1) / 2, (bulge + 1) / 2);
    }

    /** The curve runs from (0, 0) to (1, 0). */
    private static long inSquare(double across, double up) {
        int x = Math.clamp((long) (across * STEPS), 0, STEPS - 1);
        int y = Math.clamp((long) (up * STEPS), 0, STEPS - 1);
        long position = 0;
        for (int level = LEVELS - 1; level >= 0; level--) {
            int right = (x >> level) & 1;
            int upper = (y >> level) & 1;
            position = 4 * position + ((3 * right) ^ upper);
            // The lower quarters hold the curve mirrored in a diagonal. Masks spare two unpredictable branches.
            int swap = (x ^ y) & (upper - 1);
            int invert = -right & (upper - 1);
            x ^= swap ^ invert;
            y ^= swap ^ invert;
        }
        return position;
    }
}
