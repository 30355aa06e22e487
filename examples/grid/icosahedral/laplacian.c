// Diffuses a spherical harmonic on the triangles of a mesh, and compares with its exact decay.
// This is laplacian.grid.c in plain OpenMP.
#include <omp.h>

#include "harmonic.h"
#include "mesh.h"

static int (*cell_cells)[3];
static double (*weight)[3];
static double dt;

// A column has a zero below its first level and above its last.

// Kernels
static void diffuse(int height, double now[restrict][height], double next[restrict][height]) {
#pragma omp parallel for
    for (int c = 0; c < cell_count; c++) {
#pragma omp simd
        for (int k = 1; k <= levels; k++) {
            double horizontal = 0;
            for (int n = 0; n < 3; n++) {
                horizontal += weight[c][n] * (now[cell_cells[c][n]][k] - now[c][k]);
            }
            double vertical = (now[c][k + 1] - 2 * now[c][k] + now[c][k - 1]) * (1 / (dz * dz));
            next[c][k] = now[c][k] + dt * (horizontal + vertical);
        }
    }
}
// End of kernels

static void set_weights(void) {
    int (*edges)[3] = read_integers("cell_edges", cell_count, 3);
    double *area = read_areas("cell_area", cell_count);
    double *length = read_lengths("edge_length");
    double *dual_length = read_lengths("dual_edge_length");
    cell_cells = read_integers("cell_cells", cell_count, 3);
    weight = allocate(cell_count, sizeof *weight);
    double fastest = 0;
#pragma omp parallel for reduction(max : fastest)
    for (int c = 0; c < cell_count; c++) {
        for (int n = 0; n < 3; n++) {
            weight[c][n] = length[edges[c][n]] / dual_length[edges[c][n]] / area[c];
        }
        fastest = fmax(fastest, weight[c][0] + weight[c][1] + weight[c][2]);
    }
    dt = 0.5 / (fastest + 2 / (dz * dz)); // half of what is stable
    free(edges);
    free(area);
    free(length);
    free(dual_length);
}

int main(int argc, char **argv) {
    double start = omp_get_wtime();
    if (argc != 4) {
        fprintf(stderr, "usage: %s MESH LEVELS STEPS\n", argv[0]);
        return 2;
    }
    int steps = count_argument(argv[3], 0);
    open_mesh(argv[1], count_argument(argv[2], 1));
    set_weights();
    double *longitude = read_radians("cell_lon", cell_count);
    double *latitude = read_radians("cell_lat", cell_count);
    close_mesh();

    int height = levels + 2;
    double *pattern = allocate(cell_count, sizeof *pattern);
    double *amplitude = allocate(height, sizeof *amplitude);
    double (*now)[height] = allocate(cell_count, sizeof *now);
    double (*next)[height] = allocate(cell_count, sizeof *next);
    for (int k = 1; k <= levels; k++) {
        amplitude[k] = profile(k * dz);
    }
#pragma omp parallel for
    for (int c = 0; c < cell_count; c++) {
        pattern[c] = harmonic(point_at(longitude[c], latitude[c]));
        for (int k = 1; k <= levels; k++) {
            now[c][k] = pattern[c] * amplitude[k];
        }
    }

    for (int step = 0; step < steps; step++) {
        diffuse(height, now, next);
        void *old = now;
        now = next;
        next = old;
    }

    double decay = exp((EIGENVALUE - M_PI * M_PI) * dt * steps);
    double change = 0, error = 0;
    long checksum = 0;
#pragma omp parallel for reduction(max : change, error) reduction(+ : checksum)
    for (int c = 0; c < cell_count; c++) {
        for (int k = 1; k <= levels; k++) {
            double initial = pattern[c] * amplitude[k];
            change = fmax(change, fabs(now[c][k] - initial));
            error = fmax(error, fabs(now[c][k] - decay * initial));
            checksum += (long)(1e6 * now[c][k]) * (c % 97 + k);
        }
    }
    printf("largest change %.4e\nlargest error %.4e\nchecksum %ld\n", change, error, checksum);
    free(longitude);
    free(latitude);
    free(pattern);
    free(amplitude);
    free(now);
    free(next);
    fprintf(stderr, "seconds %.3f\n", omp_get_wtime() - start);
    return 0;
}
