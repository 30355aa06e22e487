// A stencil whose index goes through a function pointer, so that no footprint can describe it.
// usage: flat_stencil [SWEEPS]
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 400, COLUMNS = 2048 };

static long row_major(long row, long column) { return (row * COLUMNS) + column; }
static long (*volatile chosen_layout)(long, long) = row_major;

static double cells[2][ROWS * COLUMNS];

int main(int argc, char **argv) {
    long sweeps = argc > 1 ? strtol(argv[1], NULL, 10) : 5;
    long (*at)(long, long) = chosen_layout;
    for (long i = 0; i < (long)ROWS * COLUMNS; i++) {
        cells[0][i] = (double)(i * 7 % 101);
    }
#pragma omp parallel
    for (long sweep = 0; sweep < sweeps; sweep++) {
        const double *in = cells[sweep % 2];
        double *out = cells[1 - (sweep % 2)];
#pragma omp for
        for (long row = 1; row < ROWS - 1; row++) {
            const double *above = &in[at(row - 1, 0)];
            const double *below = &in[at(row + 1, 0)];
            double *result = &out[at(row, 0)];
            for (long column = 0; column < COLUMNS; column++) {
                result[column] = (0.5 * (above[column] + below[column])) + 1;
            }
        }
    }
    printf("%.17g\n", cells[sweeps % 2][at(ROWS / 2, 9)]);
    return 0;
}
