package outgrow.mesh;

/** A point of the unit sphere, or a direction. StrictMath makes a mesh the same on every machine. */
record Vector(double x, double y, double z) {
    /** In radians. */
    static Vector at(double longitude, double latitude) {
        double fromAxis = StrictMath.cos(latitude);
        return new Vector(
                fromAxis * StrictMath.cos(longitude), fromAxis * StrictMath.sin(longitude), StrictMath.sin(latitude));
    }

    /** On the unit sphere; negative if the corners run clockwise. The formula is Van Oosterom and Strackee's. */
    static double area(Vector a, Vector b, Vector c) {
        return 2 * StrictMath.atan2(a.dot(normal(a, b, c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
    }

    /** From differences, which keeps the digits of a small triangle. */
    static Vector normal(Vector a, Vector b, Vector c) {
        return b.minus(a).cross(c.minus(a));
    }

    double longitude() {
        return StrictMath.atan2(y, x);
    }

    double latitude() {
        return StrictMath.atan2(z, Math.sqrt(x * x + y * y));
    }

    double along(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    Vector plus(Vector other) {
        return new Vector(x + other.x, y + other.y, z + other.z);
    }

    Vector minus(Vector other) {
        return new Vector(x - other.x, y - other.y, z - other.z);
    }

    double dot(Vector other) {
        return x * other.x + y * other.y + z * other.z;
    }

    Vector cross(Vector other) {
        return new Vector(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    double length() {
        return Math.sqrt(dot(this));
    }

    Vector unit() {
        double length = length();
        return new Vector(x / length, y / length, z / length);
    }

    Vector halfwayTo(Vector other) {
        return plus(other).unit();
    }

    double angleTo(Vector other) {
        return StrictMath.atan2(cross(other).length(), dot(other));
    }

    /** A unit vector at right angles to this point: eastwards, except near the poles. */
    Vector tangent() {
        return (Math.abs(z) < 0.99 ? new Vector(0, 0, 1) : new Vector(1, 0, 0))
                .cross(this)
                .unit();
    }
}
