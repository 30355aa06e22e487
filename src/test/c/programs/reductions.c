// Every operator, several types, arrays, and each way in which a reduction can meet a barrier.
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

struct best {
    double value;
    int at;
};

#pragma omp declare reduction(better : struct best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out)        \
    initializer(omp_priv = {-1, -1})

static long total;

static void orphaned(int n) {
#pragma omp for reduction(+ : total)
    for (int i = 0; i < n; i++) {
        total += i;
    }
}

static void scalars(int n) {
    double sum = 0.5;
    long double product = 1;
    float least = 1e9F;
    signed char any = 0;
    unsigned bits = 0;
    double complex wave = 0;
    struct best best = {-1, -1};
#pragma omp parallel for reduction(+ : sum, wave) reduction(* : product) reduction(min : least) reduction(|| : any)    \
    reduction(^ : bits) reduction(better : best)
    for (int i = 0; i < n; i++) {
        sum += i * 0.25;
        wave += i * I;
        product *= i % 100 == 1 ? 2 : 1;
        least = (float)(i - 7) < least ? (float)(i - 7) : least;
        any = (signed char)(any || i == n - 1);
        bits ^= (unsigned)i * 2654435761U;
        double value = (i * 37) % 1009;
        best = value > best.value ? (struct best){value, i} : best;
    }
    printf("%g %Lg %g %d %u %g %g at %d\n", sum, product, least, any, bits, cimag(wave), best.value, best.at);
}

static void arrays(int n) {
    int fixed[5] = {1, 2, 3, 4, 5};
    long *bins = calloc(3000, sizeof *bins);
#pragma omp parallel for reduction(+ : fixed, bins[10 : n])
    for (int i = 0; i < n; i++) {
        fixed[i % 5] += i;
        bins[10 + (i * 7 % n)] += i;
    }
    printf("%d %d %ld %ld\n", fixed[0], fixed[4], bins[11], bins[9 + n]);
    free(bins);
}

static void within_region(int n) {
    long count = 0;
    long agreed = 0;
#pragma omp parallel reduction(min : agreed)
    {
        for (int round = 1; round <= 3; round++) {
            orphaned(n);
            agreed -= total != (long)round * n * (n - 1) / 2;
#pragma omp barrier
        }
#pragma omp for reduction(+ : count) nowait
        for (int i = 0; i < n; i++) {
            count++;
        }
    }
    printf("%ld %ld %ld\n", total, count, agreed);
    total = 0;
}

// As a struct, it has padding; as bytes, it has none.
union padded {
    struct {
        char tag;
        int value;
    } fields;
    unsigned char bytes[8];
};

static void add_bytes(union padded *sum, const union padded *part) {
    for (size_t i = 0; i < sizeof sum->bytes; i++) {
        sum->bytes[i] += part->bytes[i];
    }
}

#pragma omp declare reduction(bytewise : union padded : add_bytes(&omp_out, &omp_in))                                  \
    initializer(omp_priv = {.bytes = {0}})

static void of_a_union(void) {
    union padded counts = {.bytes = {0}};
#pragma omp parallel for reduction(bytewise : counts)
    for (int i = 0; i < 80; i++) {
        counts.bytes[i % 8]++;
    }
    printf("%d %d %d\n", counts.bytes[0], counts.bytes[1], counts.bytes[3]);
}

int main(void) {
    of_a_union();
    for (int n = 1; n <= 1000; n *= 10) {
        scalars(n);
        arrays(n);
        within_region(n);
    }
    return 0;
}
