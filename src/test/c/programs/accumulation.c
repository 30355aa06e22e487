// Updates that a thread may collect, beside the accesses that must see them. usage: accumulation [COUNT]
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 100, OWN = 64 };

static long bins[BINS];
static long own[OWN], seen[OWN];
static unsigned char bytes[BINS];

static unsigned scramble(int i) { return ((unsigned)i * 2654435761U) >> 8; }

__attribute__((noinline)) static long look_at(const long *cell) { return *cell; }

// All values are exact in floating point, so that the order does not show.
static void collect(int count) {
    double total = 0;
    float *weights = calloc(BINS, sizeof *weights);
    unsigned mask = 0;
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        unsigned bin = scramble(i) % BINS;
#pragma omp atomic
        bins[bin] += i;
#pragma omp atomic
        bytes[bin]--;
#pragma omp atomic
        weights[bin] += 0.5;
#pragma omp atomic
        mask ^= scramble(i);
    }
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        double part = i % 7;
#pragma omp critical
        total += part * part;
    }
    printf("%ld %d %.1f %u %.1f\n", bins[17], bytes[3], weights[42], mask, total);
    free(weights);
}

static void look_at_own_updates(void) {
#pragma omp parallel for
    for (int i = 0; i < OWN; i++) {
#pragma omp atomic
        own[i] += i;
        seen[i] = own[i];
#pragma omp atomic
        own[i] *= 3;
        seen[i] += look_at(&own[i]);
#pragma omp atomic
        own[i] += 5;
        own[i] = own[i] % 2 == 0 ? 1 : own[i];
#pragma omp atomic
        own[i] += 2;
        long now = 0;
#pragma omp atomic read
        now = own[i];
        seen[i] += now;
#pragma omp critical
        own[i] -= 7;
    }
    long digest = 0;
    for (int i = 0; i < OWN; i++) {
        digest += (seen[i] * (i + 1)) + own[i];
    }
    printf("%ld\n", digest);
}

// Its result is used, so it is not collected, and it must not overtake those that are.
static void take_tickets(void) {
    long next = 0;
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < OWN; i++) {
        long ticket = 0;
#pragma omp atomic
        next += 1000;
#pragma omp atomic capture
        ticket = next++;
        sum += (ticket % 1000) + (ticket < 1000 ? 1000000 : 0);
    }
    printf("%ld %ld\n", next, sum);
}

static void keep_their_order(void) {
#pragma omp parallel for
    for (int i = 0; i < OWN; i++) {
#pragma omp critical
        own[i] *= 2;
#pragma omp atomic
        own[i] += 1;
    }
    printf("%ld\n", own[5]);
}

static void end_with_their_variable(int length) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < OWN; i++) {
        long scratch[length];
        scratch[0] = scratch[length - 1] = i;
        sum += scratch[0];
#pragma omp atomic
        scratch[length - 1] += 1 << 20;
    }
    printf("%ld\n", sum);
}

int main(int argc, char **argv) {
    collect(argc > 1 ? (int)strtol(argv[1], NULL, 10) : 200000);
    look_at_own_updates();
    take_tickets();
    keep_their_order();
    end_with_their_variable(argc + 2);
    return 0;
}
