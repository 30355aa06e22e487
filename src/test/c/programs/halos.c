// Loops of one long region, whose barriers may be weakened and whose edges may run first, among some that may not.
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 100, TALLIES = 30 * 1024 };

static long rows = 240, columns = 1100;
static uint32_t weight = 3;
static _Alignas(4096) uint32_t tallies[TALLIES];

static void smooth(uint32_t *to, const uint32_t *from) {
#pragma omp for
    for (long j = 1; j < rows - 1; j++) {
        for (long i = 0; i < columns; i++) {
            to[(j * columns) + i] +=
                (weight * from[((j - 1) * columns) + i]) + from[(j * columns) + i] + from[((j + 1) * columns) + i];
        }
    }
}

// Within each thread's block a row needs the one before it, so the order matters.
static void accumulate(uint32_t *field) {
    long block = (rows - 2) / omp_get_num_threads();
    long end = 1 + (block * omp_get_num_threads());
#pragma omp for schedule(static)
    for (long j = 1; j < end; j++) {
        for (long i = 0; i < columns; i++) {
            if ((j - 1) % block != 0) {
                field[(j * columns) + i] += field[((j - 1) * columns) + i];
            }
        }
    }
}

static void number_rows(uint32_t *field) {
    uint32_t count = 0;
#pragma omp for schedule(static)
    for (long j = 1; j < rows - 1; j++) {
        count++;
        for (long i = 0; i < columns; i++) {
            field[(j * columns) + i] ^= count;
        }
    }
}

int main(void) {
    uint32_t *a = malloc(rows * columns * sizeof *a);
    uint32_t *b = calloc(rows * columns, sizeof *b);
    for (long k = 0; k < rows * columns; k++) {
        a[k] = (uint32_t)k;
    }
#pragma omp parallel
    for (int step = 0; step < STEPS; step++) {
        smooth(b, a);
        smooth(a, b);
        accumulate(a);
        // These changes leave early, and are still under way when the next loop begins.
#pragma omp for nowait
        for (long j = 1; j < rows - 1; j++) {
            for (long i = 0; i < columns; i++) {
                b[(j * columns) + i] += a[((j - 1) * columns) + i];
            }
        }
#pragma omp for
        for (long k = 0; k < TALLIES; k++) {
            tallies[k]++;
        }
        number_rows(b);
        if (step % 37 == 36) {
#pragma omp single
            weight += a[rows * columns / 2] & 6U;
        }
        // Now and then one thread looks at a distant row, which the others will soon overwrite.
        if (step % 23 == 22 && omp_get_thread_num() == omp_get_num_threads() - 1) {
            printf("%u\n", a[(step % 20 + 2) * columns]);
        }
    }
    uint32_t digest = tallies[7];
    for (long k = 0; k < rows * columns; k++) {
        digest = (31 * digest) + a[k] + b[k];
    }
    printf("%u\n", digest);
    free(a);
    free(b);
    return 0;
}
