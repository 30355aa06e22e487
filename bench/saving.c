// Sweeps 1 GB that does not compress, and saves three times on the way: saving SWEEPS PERCENT_CHANGED.
// Prints the seconds of the whole run, and the mean stall of the second and third save.
#include <omp.h>
#include <outgrow.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 125000000, QUARTERS = 4, ROW_WORDS = WORDS / 100 };

int main(int count, char **arguments) {
    if (count != 3) {
        return 2;
    }
    long sweeps = strtol(arguments[1], NULL, 0);
    size_t changed = strtoul(arguments[2], NULL, 0) * (ROW_WORDS / 100);
    uint64_t *words = calloc(WORDS, sizeof *words);
    double start = omp_get_wtime();
    double stalls = 0;
    for (long sweep = 0; sweep < sweeps; sweep++) {
#pragma omp parallel for
        for (size_t row = 0; row < WORDS; row += ROW_WORDS) {
            for (size_t i = row; i < row + (sweep == 0 ? ROW_WORDS : changed); i++) {
                words[i] = ((sweep == 0 ? i : words[i] ^ words[i] >> 29) + 1) * 0x9e3779b97f4a7c15;
            }
        }
        if (sweep > 0 && sweep % (sweeps / QUARTERS) == 0) {
            double before = omp_get_wtime();
            outgrow_checkpoint();
            stalls += sweep > sweeps / QUARTERS ? omp_get_wtime() - before : 0;
        }
    }
    printf("%.3f %.3f %lx\n", omp_get_wtime() - start, stalls / 2, words[1]);
    free(words);
    return 0;
}
