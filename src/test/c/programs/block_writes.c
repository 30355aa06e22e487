// Large memset, memcpy, memmove and calloc in serial code, on arrays that the ranks share in various ways.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1500001 };

static void report(const unsigned char *bytes) {
    unsigned long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < COUNT; i++) {
        sum += bytes[i] * (unsigned long)((i % 251) + 1);
    }
    printf("%lu\n", sum);
}

static void scribble(unsigned char *bytes, int seed) {
#pragma omp parallel for
    for (long i = 0; i < COUNT; i++) {
        bytes[i] = (unsigned char)((i * seed) + (i / 1000));
    }
}

int main(int argc, char **argv) {
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 3;
    unsigned char *kept = malloc(COUNT);
    memset(kept, 7, COUNT);
    for (int step = 1; step <= steps; step++) {
        unsigned char *fresh = calloc(COUNT, 1);
        report(fresh);
        scribble(fresh, step);
        memcpy(kept, fresh, COUNT);
        memset(fresh + 13, step, COUNT / 3);
        report(fresh);
        report(kept);
        free(fresh);
    }
    memmove(kept + 5, kept, COUNT - 5);
    report(kept);
    memcpy(kept + (COUNT / 2) + 1, kept + 3, (COUNT / 2) - 3);
    report(kept);
    free(kept);
    return 0;
}
