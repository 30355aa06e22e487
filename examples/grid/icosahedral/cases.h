// The inputs of the dynamics example, the exact answers, and the comparison with them.
#pragma once

#include "harmonic.h"
#include "mesh.h"

typedef struct {
    Vector point;
    // These are for edges only.
    Vector normal;      // from the first cell to the second
    Vector tangent;     // from the first vertex to the second
    Vector dual_middle; // halfway between the cells, which is where a hexagon's side has its mean wind
} Place;

typedef struct {
    int count;
    Place *places;
} Location;

typedef double Formula(Place place, double height);

static Location at_cells, at_edges, at_vertices;

static inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vector unit(Vector a) {
    double length = sqrt(dot(a, a));
    return (Vector){a.x / length, a.y / length, a.z / length};
}

static inline double scalar(Place at, double height) { return harmonic(at.point) * profile(height); }

static inline double exact_gradient(Place at, double height) {
    return dot(harmonic_gradient(at.point), at.normal) * profile(height);
}

// The harmonic's gradient, and a rotation that adds no divergence.
static inline double wind_along(Vector direction, Vector point, double height) {
    Vector rotation = {-point.y, point.x, 0};
    return (dot(harmonic_gradient(point), direction) + dot(rotation, direction)) * profile(height);
}

static inline double normal_wind(Place at, double height) { return wind_along(at.normal, at.point, height); }

static inline double tangential_wind(Place at, double height) { return wind_along(at.tangent, at.dual_middle, height); }

static inline double exact_divergence(Place at, double height) { return EIGENVALUE * scalar(at, height); }

static inline double diffusivity(Place at, double height) { return 2 + height * at.point.z; }

// div(K grad q) = K div grad q + grad K . grad q
static inline double exact_diffusion(Place at, double height) {
    return diffusivity(at, height) * EIGENVALUE * scalar(at, height) +
           height * harmonic_gradient(at.point).z * profile(height);
}

// The scalar serves as the vertical wind.
static inline double exact_damping(Place at, double height) {
    return dot(harmonic_gradient(at.point), at.tangent) * (EIGENVALUE * profile(height) + M_PI * cos(M_PI * height));
}

// The square of the distance that sound travels in a step.
static inline double stiffness(Place at, double height) { return (2 + at.point.x) * (2 - height) / 4; }

// Manufactured so that the scalar solves w - stiffness w'' = forcing.
static inline double forcing(Place at, double height) {
    return (1 + M_PI * M_PI * stiffness(at, height)) * scalar(at, height);
}

static inline Location read_location(const char *longitude_name, const char *latitude_name, int count) {
    double *longitude = read_radians(longitude_name, count);
    double *latitude = read_radians(latitude_name, count);
    Place *places = allocate(count, sizeof *places);
    for (int i = 0; i < count; i++) {
        places[i].point = point_at(longitude[i], latitude[i]);
    }
    free(longitude);
    free(latitude);
    return (Location){count, places};
}

static inline void read_places(void) {
    at_cells = read_location("cell_lon", "cell_lat", cell_count);
    at_edges = read_location("edge_lon", "edge_lat", edge_count);
    at_vertices = read_location("vertex_lon", "vertex_lat", vertex_count);
    int (*cells)[2] = read_integers("edge_cells", edge_count, 2);
    int (*vertices)[2] = read_integers("edge_vertices", edge_count, 2);
    for (int edge = 0; edge < edge_count; edge++) {
        Vector left = at_cells.places[cells[edge][0]].point, right = at_cells.places[cells[edge][1]].point;
        Vector from = at_vertices.places[vertices[edge][0]].point, to = at_vertices.places[vertices[edge][1]].point;
        Place *place = &at_edges.places[edge];
        place->tangent = unit((Vector){to.x - from.x, to.y - from.y, to.z - from.z});
        place->normal = cross(place->tangent, place->point);
        place->dual_middle = unit((Vector){left.x + right.x, left.y + right.y, left.z + right.z});
    }
    free(cells);
    free(vertices);
}

// Returns double[location.count][levels], which the caller frees.
static inline void *columns(Location location) { return allocate(location.count, levels * sizeof(double)); }

static inline void *sample(Location location, Formula formula) {
    double (*values)[levels] = columns(location);
    for (int i = 0; i < location.count; i++) {
        for (int k = 0; k < levels; k++) {
            values[i][k] = formula(location.places[i], height_of(k));
        }
    }
    return values;
}

// Errors are relative to the largest and to the mean size of the exact answer.
static inline void report(const char *name, Location location, double values[][levels], Formula exact) {
    double largest_error = 0, largest_size = 0;
    long total_error = 0, total_size = 0, checksum = 0;
    for (int i = 0; i < location.count; i++) {
        for (int k = 0; k < levels; k++) {
            double wanted = exact(location.places[i], height_of(k));
            double error = fabs(values[i][k] - wanted);
            largest_error = fmax(largest_error, error);
            largest_size = fmax(largest_size, fabs(wanted));
            total_error += lround(1e8 * error);
            total_size += lround(1e8 * fabs(wanted));
            checksum += lround(1e5 * values[i][k]) * (i % 97 + k + 1);
        }
    }
    printf("%-10s  largest error %.3e  mean error %.3e  checksum %ld\n", name, largest_error / largest_size,
           (double)total_error / (double)total_size, checksum);
}
