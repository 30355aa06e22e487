// Diffuses a spherical harmonic on the triangles of a mesh, and compares with its exact decay.
//
//     outgrow grid icosahedral --refinements 6 -o mesh.nc
//     outgrow cc -O3 --grid icosahedral.toml laplacian.grid.c -o laplacian -lnetcdf -lm
//     mpirun -n 2 ./laplacian mesh.nc 64 500
#include <time.h>

#include "harmonic.h"
#include "mesh.h"

static int CELL 2D cell_cells[3], cell_edges[3];
static double CELL 2D weight[3];
static double dt;

// Kernels
static void diffuse(const double CELL 3D now, double CELL 3D next) {
    foreach c in grid {
        double horizontal = REDUCE(+, n={0..2}, weight[c][n] * (now[c.neighbour(n)] - now[c]));
        double vertical = (now[c.above()] - 2 * now[c] + now[c.below()]) * (1 / (dz * dz));
        next[c] = now[c] + dt * (horizontal + vertical);
    }
}
// End of kernels

static void set_weights(void) {
    int (*cells)[3] = read_integers("cell_cells", cell_count, 3);
    int (*edges)[3] = read_integers("cell_edges", cell_count, 3);
    double *area = read_areas("cell_area", cell_count);
    double *length = read_lengths("edge_length");
    double *dual_length = read_lengths("dual_edge_length");
    double EDGE 2D conductance;
    ALLOC cell_cells, cell_edges, weight, conductance;
    foreach e in grid / k {
        conductance[e] = length[e] / dual_length[e];
    }
    foreach c in grid / k * n{0..2} {
        cell_cells[c][c.n] = cells[c.cell][c.n];
        cell_edges[c][c.n] = edges[c.cell][c.n];
    }
    double fastest = 0;
    foreach c in grid / k {
        for (int n = 0; n < 3; n++) {
            weight[c][n] = conductance[c.side(n)] / area[c];
        }
        fastest = fmax(fastest, REDUCE(+, n={0..2}, weight[c][n]));
    }
    dt = 0.5 / (fastest + 2 / (dz * dz)); // half of what is stable
    DEALLOC cell_edges, conductance;
    free(cells);
    free(edges);
    free(area);
    free(length);
    free(dual_length);
}

// The serial target has no omp_get_wtime.
static double seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

int main(int argc, char **argv) {
    double start = seconds();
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

    double CELL 2D pattern;
    double COLUMN amplitude;
    double CELL 3D now, next;
    ALLOC pattern, amplitude, now, next;
    foreach c in grid / cell {
        amplitude[c] = profile((c.k + 1) * dz);
    }
    foreach c in grid / k {
        pattern[c] = harmonic(point_at(longitude[c], latitude[c]));
    }
    foreach c in grid {
        now[c] = pattern[c] * amplitude[c];
    }

    for (int step = 0; step < steps; step++) {
        diffuse(now, next);
        SWAP now, next;
    }

    double decay = exp((EIGENVALUE - M_PI * M_PI) * dt * steps);
    double change = 0, error = 0;
    long checksum = 0;
    foreach c in grid {
        double initial = pattern[c] * amplitude[c];
        change = fmax(change, fabs(now[c] - initial));
        error = fmax(error, fabs(now[c] - decay * initial));
        checksum += (long)(1e6 * now[c]) * (c.cell % 97 + c.k + 1);
    }
    printf("largest change %.4e\nlargest error %.4e\nchecksum %ld\n", change, error, checksum);
    DEALLOC pattern, amplitude, now, next;
    free(longitude);
    free(latitude);
    fprintf(stderr, "seconds %.3f\n", seconds() - start);
    return 0;
}
