// STREAM's triad on as much data as the shallow-water example has in bench/grid. Prints the mean GB/s.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 20 * 1000 * 1000, PASSES = 40 };

int main(void) {
    double *a = malloc(LENGTH * sizeof *a);
    double *b = malloc(LENGTH * sizeof *b);
    double *c = malloc(LENGTH * sizeof *c);
#pragma omp parallel for
    for (long i = 0; i < LENGTH; i++) {
        a[i] = b[i] = c[i] = 1;
    }
    double start = omp_get_wtime();
    for (int pass = 0; pass < PASSES; pass++) {
#pragma omp parallel for simd
        for (long i = 0; i < LENGTH; i++) {
            a[i] = b[i] + (pass * c[i]);
        }
    }
    printf("%.2f\n", 3.0 * sizeof *a * LENGTH * PASSES / (omp_get_wtime() - start) / 1e9);
    int wrong = a[LENGTH - 1] != PASSES;
    free(a);
    free(b);
    free(c);
    return wrong;
}
