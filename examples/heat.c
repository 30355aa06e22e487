// Heat spreads over a plate whose left edge is kept hot. An ordinary OpenMP program: nothing in it knows of MPI.
// usage: heat [SIDE [STEPS]]
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void diffuse(long side, const double now[side][side], double next[side][side]) {
#pragma omp parallel for
    for (long y = 1; y < side - 1; y++) {
        for (long x = 1; x < side - 1; x++) {
            next[y][x] = 0.25 * (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1]);
        }
    }
}

static double mean(long side, const double plate[side][side]) {
    double sum = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum)
    for (long y = 0; y < side; y++) {
        for (long x = 0; x < side; x++) {
            sum += plate[y][x];
        }
    }
    return sum / (double)(side * side);
}

int main(int argc, char **argv) {
    long side = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 200;
    double (*plates)[side][side] = side > 0 ? calloc(2, sizeof *plates) : NULL;
    if (plates == NULL) {
        fprintf(stderr, "usage: %s [SIDE [STEPS]]\n", argv[0]);
        return 2;
    }
    for (long y = 0; y < side; y++) {
        plates[0][y][0] = plates[1][y][0] = 100;
    }
    for (long step = 0; step < steps; step++) {
        diffuse(side, plates[step % 2], plates[1 - (step % 2)]);
    }
    printf("%d threads: mean temperature %.6f after %ld steps\n", omp_get_max_threads(), mean(side, plates[steps % 2]),
           steps);
    free(plates);
    return 0;
}
