// A stencil with halos of 125 KiB, to see how much of their transfer is hidden: see docs/performance.md.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 1000, COLUMNS = 16000, SWEEPS = 60 };

int main(void) {
    double *from = malloc(sizeof(double[ROWS][COLUMNS]));
    double *to = calloc(ROWS, sizeof(double[COLUMNS]));
    for (long k = 0; k < (long)ROWS * COLUMNS; k++) {
        from[k] = (double)(k % 17);
    }
    double start = omp_get_wtime();
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for
        for (long j = 1; j < ROWS - 1; j++) {
            for (long i = 1; i < COLUMNS - 1; i++) {
                long k = (j * COLUMNS) + i;
                to[k] = 0.25 * (from[k - 1] + from[k + 1] + from[k - COLUMNS] + from[k + COLUMNS]);
            }
        }
        double *newest = to;
        to = from;
        from = newest;
    }
    printf("seconds %.3f, centre %f\n", omp_get_wtime() - start, from[((long)ROWS / 2 * COLUMNS) + (COLUMNS / 2)]);
    free(from);
    free(to);
    return 0;
}
