// The model of shallow_water.grid.c in plain OpenMP. All arrays have one row and one column more than there are cells.
#include "basin.h"

// kernels
#define AT(y, x) (((y) * (nx + 1)) + (x))
static float *h, *energy, *u, *flux_x, *v, *flux_y, *vorticity;

static void transport(void) {
#pragma omp parallel for
    for (long y = 0; y < ny; y++) {
#pragma omp simd
        for (long x = 1; x < nx; x++) {
            flux_x[AT(y, x)] = u[AT(y, x)] * 0.5F * (h[AT(y, x - 1)] + h[AT(y, x)]);
        }
    }
#pragma omp parallel for
    for (long y = 1; y < ny; y++) {
#pragma omp simd
        for (long x = 0; x < nx; x++) {
            flux_y[AT(y, x)] = v[AT(y, x)] * 0.5F * (h[AT(y - 1, x)] + h[AT(y, x)]);
        }
    }
#pragma omp parallel for
    for (long y = 0; y < ny; y++) {
#pragma omp simd
        for (long x = 0; x < nx; x++) {
            h[AT(y, x)] -= DT * (flux_x[AT(y, x + 1)] - flux_x[AT(y, x)] + flux_y[AT(y + 1, x)] - flux_y[AT(y, x)]);
        }
    }
}

static void diagnose(void) {
#pragma omp parallel for
    for (long y = 1; y < ny; y++) {
#pragma omp simd
        for (long x = 1; x < nx; x++) {
            float depths = h[AT(y - 1, x - 1)] + h[AT(y - 1, x)] + h[AT(y, x - 1)] + h[AT(y, x)];
            float curl = CORIOLIS + v[AT(y, x)] - v[AT(y, x - 1)] - u[AT(y, x)] + u[AT(y - 1, x)];
            vorticity[AT(y, x)] = 4 * curl / depths;
        }
    }
#pragma omp parallel for
    for (long y = 0; y < ny; y++) {
#pragma omp simd
        for (long x = 0; x < nx; x++) {
            float squares = (u[AT(y, x)] * u[AT(y, x)]) + (u[AT(y, x + 1)] * u[AT(y, x + 1)]) +
                            (v[AT(y, x)] * v[AT(y, x)]) + (v[AT(y + 1, x)] * v[AT(y + 1, x)]);
            energy[AT(y, x)] = (GRAVITY * h[AT(y, x)]) + (0.25F * squares);
        }
    }
}

static void accelerate(void) {
#pragma omp parallel for
    for (long y = 0; y < ny; y++) {
#pragma omp simd
        for (long x = 1; x < nx; x++) {
            float across = flux_y[AT(y, x - 1)] + flux_y[AT(y, x)] + flux_y[AT(y + 1, x - 1)] + flux_y[AT(y + 1, x)];
            float turning = 0.125F * (vorticity[AT(y, x)] + vorticity[AT(y + 1, x)]) * across;
            u[AT(y, x)] += DT * (turning - (energy[AT(y, x)] - energy[AT(y, x - 1)]));
        }
    }
#pragma omp parallel for
    for (long y = 1; y < ny; y++) {
#pragma omp simd
        for (long x = 0; x < nx; x++) {
            float across = flux_x[AT(y - 1, x)] + flux_x[AT(y - 1, x + 1)] + flux_x[AT(y, x)] + flux_x[AT(y, x + 1)];
            float turning = 0.125F * (vorticity[AT(y, x)] + vorticity[AT(y, x + 1)]) * across;
            v[AT(y, x)] -= DT * (turning + (energy[AT(y, x)] - energy[AT(y - 1, x)]));
        }
    }
}
// end of kernels

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    float **fields[] = {&h, &energy, &u, &flux_x, &v, &flux_y, &vorticity};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        *fields[i] = calloc((size_t)((ny + 1) * (nx + 1)), sizeof(float));
    }
#pragma omp parallel for
    for (long y = 0; y < ny; y++) {
        for (long x = 0; x < nx; x++) {
            h[AT(y, x)] = initial_depth(y, ny, x, nx);
        }
    }
    for (long step = 0; step < steps; step++) {
        transport();
        diagnose();
        accelerate();
    }
    long checksum = 0;
    float *depth = energy;
#pragma omp parallel for reduction(+ : checksum)
    for (long y = 0; y < ny; y++) {
        for (long x = 0; x < nx; x++) {
            checksum += checksum_of(h[AT(y, x)], y, x);
            depth[(y * nx) + x] = h[AT(y, x)];
        }
    }
    printf("checksum %ld\n", checksum);
    if (count == 5) {
        write_depth(arguments[4], depth);
    }
    return 0;
}
