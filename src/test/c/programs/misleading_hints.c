// Loops whose footprints are wrong, or cannot be evaluated. That may cost time, but never the answer.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 64, COLUMNS = 3000 };

int main(int argc, char **argv) {
    (void)argv;
    int **rows = malloc(ROWS * sizeof *rows);
    int ***unused = argc > 9 ? malloc(sizeof *unused) : NULL;
    long *offset = calloc(ROWS, sizeof *offset);
    long divisor = argc - 1;
    long sum = 0;
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        rows[i] = calloc(COLUMNS, sizeof(int)); // the footprint reads this pointer before it is set
        for (int j = 0; j < COLUMNS; j++) {
            rows[i][j] = i + j;
        }
    }
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            if (unused != NULL) {
                (*unused)[i][j] = 0; // a null pointer
            }
            if (divisor != 0) {
                rows[i][j + (100 / divisor)] = 0; // a division by zero
            }
        }
    }
    for (int i = 0; i < ROWS; i++) {
        offset[i] = (long)1 << (i % 62);
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < ROWS; i++) {
        offset[i] = i; // the footprint sees the wild value from before
        for (long j = 0; j < COLUMNS - offset[i]; j++) {
            sum += rows[ROWS - 1 - i][j + offset[i]];
        }
    }
    printf("%ld\n", sum);
    free(offset);
    free((void *)unused);
    free((void *)rows);
    return 0;
}
