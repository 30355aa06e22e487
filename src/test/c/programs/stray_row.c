// All threads share a row of a few pages at first. From then on only the last one changes it.
// usage: stray_row [SWEEPS]
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 2048, SHARED_SWEEPS = 10 };

static _Alignas(4096) double row[COLUMNS];

static int writer_of(long sweep, long column) {
    int threads = omp_get_num_threads();
    return sweep == 0 ? 0 : sweep < SHARED_SWEEPS ? (int)(column % threads) : threads - 1;
}

int main(int argc, char **argv) {
    long sweeps = argc > 1 ? strtol(argv[1], NULL, 10) : 300;
#pragma omp parallel
    for (long sweep = 0; sweep < sweeps; sweep++) {
        for (long column = 0; column < COLUMNS; column++) {
            if (writer_of(sweep, column) == omp_get_thread_num()) {
                row[column] += 1.0 / (double)(1 + sweep + column);
            }
        }
#pragma omp barrier
    }
    printf("%.17g %.17g\n", row[0], row[COLUMNS - 1]);
    return 0;
}
