package outgrow.mesh;

import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Vectors in one array, since millions of objects would keep the collector busy. */
final class Points {
    private final double[] coordinates;
    private int count;

    Points(int capacity) {
        coordinates = new double[3 * capacity];
    }

    static Points of(int count, IntFunction<Vector> point) {
        Points points = new Points(count);
        for (int i = 0; i < count; i++) {
            points.add(point.apply(i));
        }
        return points;
    }

    /** Returns its index. */
    int add(Vector point) {
        coordinates[3 * count] = point.x();
        coordinates[3 * count + 1] = point.y();
        coordinates[3 * count + 2] = point.z();
        return count++;
    }

    Vector get(int index) {
        return new Vector(coordinates[3 * index], coordinates[3 * index + 1], coordinates[3 * index + 2]);
    }

    int count() {
        return count;
    }

    double[] map(ToDoubleFunction<Vector> function) {
        return IntStream.range(0, count)
                .mapToDouble(i -> function.applyAsDouble(get(i)))
                .toArray();
    }
}
