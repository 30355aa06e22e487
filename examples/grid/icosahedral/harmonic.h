// A spherical harmonic of degree 3, whose derivatives are known exactly.
#pragma once

#include <math.h>

// The Laplacian on the unit sphere multiplies a harmonic of degree l by -l (l + 1).
#define EIGENVALUE (-12.0)

typedef struct {
    double x, y, z;
} Vector;

static inline Vector point_at(double longitude, double latitude) {
    return (Vector){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
}

static inline double harmonic(Vector p) { return 3 * p.x * p.y * p.z + p.x * (p.x * p.x - 3 * p.y * p.y) / 2; }

// The gradient in space, less its part along the radius.
static inline Vector harmonic_gradient(Vector p) {
    double radial = 3 * harmonic(p);
    return (Vector){3 * p.y * p.z + 1.5 * (p.x * p.x - p.y * p.y) - radial * p.x,
                    3 * p.x * p.z - 3 * p.x * p.y - radial * p.y, 3 * p.x * p.y - radial * p.z};
}

// Zero at the floor and the lid. Its second derivative is -pi^2 times itself.
static inline double profile(double height) { return sin(M_PI * height); }
