// A stencil through a table, long enough for its hint to be remembered. Halfway, the middle of the table changes.
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 60000, LEVELS = 8, STEPS = 12 };

static void spread(const long *from, long *to, const int *neighbours) {
#pragma omp parallel for
    for (long cell = 0; cell < CELLS; cell++) {
        for (long level = 0; level < LEVELS; level++) {
            to[(cell * LEVELS) + level] =
                (from[(cell * LEVELS) + level] + (3 * from[((long)neighbours[cell] * LEVELS) + level])) % 1000003;
        }
    }
}

int main(void) {
    long *now = malloc(sizeof(long) * CELLS * LEVELS);
    long *next = malloc(sizeof(long) * CELLS * LEVELS);
    int *neighbours = malloc(sizeof(int) * CELLS);
    for (long i = 0; i < (long)CELLS * LEVELS; i++) {
        now[i] = i;
        neighbours[i / LEVELS] = (int)(((i / LEVELS) + 200) % CELLS);
    }
    for (int step = 0; step < STEPS; step++) {
        spread(now, next, neighbours);
        spread(next, now, neighbours);
        for (int cell = 1000; step == STEPS / 2 && cell < CELLS - 1000; cell += 997) {
            neighbours[cell] = CELLS - cell;
        }
    }
    long sum = 0;
    for (long i = 0; i < (long)CELLS * LEVELS; i++) {
        sum += now[i] * (i % 13);
    }
    printf("%ld\n", sum);
    free(now);
    free(next);
    free(neighbours);
    return 0;
}
