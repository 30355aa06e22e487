// The rotating shallow-water equations in vector-invariant form, after Sadourny (1975).
#include "basin.h"

// kernels
float CELL 2D h, energy;
float X_EDGE 2D u, flux_x;
float Y_EDGE 2D v, flux_y;
float VERTEX 2D vorticity;

static void transport(void) {
    foreach e in grid | x{1..nx-1}
        flux_x[e] = u[e] * 0.5F * (h[e.west()] + h[e.east()]);
    foreach f in grid | y{1..ny-1}
        flux_y[f] = v[f] * 0.5F * (h[f.south()] + h[f.north()]);
    foreach c in grid
        h[c] -= DT * (flux_x[c.east()] - flux_x[c.west()] + flux_y[c.north()] - flux_y[c.south()]);
}

static void diagnose(void) {
    foreach p in grid | x{1..nx-1} | y{1..ny-1}
        vorticity[p] = 4 * (CORIOLIS + v[p.east()] - v[p.west()] - u[p.north()] + u[p.south()]) /
                       REDUCE(+, n={0..3}, h[p.cells(n)]);
    foreach c in grid
        energy[c] = GRAVITY * h[c] + 0.25F * (u[c.west()] * u[c.west()] + u[c.east()] * u[c.east()] +
                                              v[c.south()] * v[c.south()] + v[c.north()] * v[c.north()]);
}

static void accelerate(void) {
    foreach e in grid | x{1..nx-1}
        u[e] += DT * (0.125F * (vorticity[e.south()] + vorticity[e.north()]) * REDUCE(+, n={0..3}, flux_y[e.across(n)]) -
                      (energy[e.east()] - energy[e.west()]));
    foreach f in grid | y{1..ny-1}
        v[f] -= DT * (0.125F * (vorticity[f.west()] + vorticity[f.east()]) * REDUCE(+, n={0..3}, flux_x[f.across(n)]) +
                      (energy[f.north()] - energy[f.south()]));
}
// end of kernels

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    ALLOC h, energy, u, flux_x, v, flux_y, vorticity;
    foreach c in grid
        h[c] = initial_depth(c.y, ny, c.x, nx);
    for (long step = 0; step < steps; step++) {
        transport();
        diagnose();
        accelerate();
    }
    long checksum = 0;
    foreach c in grid
        checksum += checksum_of(h[c], c.y, c.x);
    printf("checksum %ld\n", checksum);
    if (count == 5) {
        float(*depth)[nx] = malloc(ny * sizeof *depth);
        foreach c in grid
            depth[c] = h[c];
        write_depth(arguments[4], depth[0]);
        free(depth);
    }
    DEALLOC h, energy, u, flux_x, v, flux_y, vorticity;
    return 0;
}
