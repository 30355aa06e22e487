// A seeded, race-free workout for the coherence protocol. Arrays of bytes change hands in random patterns, so that
// pages are shared down to the byte, move, expire and come back.
// usage: random_phases [SEED [KIBIBYTES [PHASES]]]
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAP_ARRAYS = 3, ARRAYS = HEAP_ARRAYS + 2, FIXED_BYTES = 70001, TALLIES = 3000 };
enum pattern { BLOCKS, CHUNKS, MIRROR, COLUMNS, GATHER, SERIAL, SINGLE, CRITICAL, TOGGLE, RENEW, PATTERNS };

struct array {
    uint8_t *bytes;
    long size;
};

struct phase {
    enum pattern pattern;
    struct array from, to;
    long count, step;
};

static uint64_t state;
static uint8_t global[FIXED_BYTES];
static uint32_t tallies[TALLIES];

static long below(long limit) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return (long)((state >> 24) % (uint64_t)limit);
}

static inline uint8_t mixed(uint8_t own, uint8_t other, long i) { return (uint8_t)((own * 5) + other + (i >> 3)); }

static void alone(struct phase p) {
    for (long i = 0; i < p.count; i += 1 + (p.step % 3 * 1500)) {
        p.to.bytes[i] = mixed(p.to.bytes[i], p.from.bytes[p.count - 1 - i], i);
    }
}

static void by_columns(struct phase p) {
    long width = p.step * 8 < p.count ? p.step * 8 : p.count;
#pragma omp for
    for (long column = 0; column < width; column++) {
        for (long i = column; i < p.count; i += width) {
            p.to.bytes[i] = mixed(p.to.bytes[i], p.from.bytes[i], i);
        }
    }
}

static void under_lock(struct phase p) {
#pragma omp for schedule(static, 1)
    for (long k = 0; k < 24; k++) {
        long i = k * p.step * 97 % p.count;
        if (p.count > 24) {
            p.to.bytes[(p.count - 1) / 24 * k]++;
        }
#pragma omp critical
        tallies[i % TALLIES] += p.from.bytes[i];
    }
}

// A value that is set and reset between two barriers must not stick to a copy fetched meanwhile.
static void toggle(struct phase p) {
#pragma omp for schedule(static, 300)
    for (long i = 0; i < p.count - 1; i += 2) {
        uint8_t *own = &p.to.bytes[i];
        uint8_t before = *own;
        *own = p.to.bytes[(i * 31 % (p.count - 1) / 2 * 2) + 1];
        __asm__ volatile("" ::: "memory");
        *own = before;
    }
}

static void run_in_team(struct phase p) {
    uint8_t *to = p.to.bytes;
    const uint8_t *from = p.from.bytes;
    if (p.pattern == BLOCKS) {
#pragma omp for
        for (long i = p.step; i < p.count - p.step; i++) {
            to[i] = mixed(from[i - p.step], from[i + p.step], to[i]);
        }
    } else if (p.pattern == CHUNKS) {
#pragma omp for schedule(static, p.step)
        for (long i = 0; i < p.count; i++) {
            to[i] = mixed(to[i], from[i], i);
        }
    } else if (p.pattern == MIRROR) {
#pragma omp for schedule(dynamic, 4096)
        for (long i = 0; i < p.count; i++) {
            to[p.count - 1 - i] = mixed(from[i], 1, i);
        }
    } else if (p.pattern == GATHER) {
#pragma omp for
        for (long i = 0; i < p.count; i += 61) {
            to[i] = mixed(to[i], from[(i * 7919 + p.step) % p.from.size], i);
        }
    } else if (p.pattern == SINGLE) {
#pragma omp single
        alone(p);
    } else {
        (p.pattern == COLUMNS ? by_columns : p.pattern == CRITICAL ? under_lock : toggle)(p);
    }
}

static struct phase random_phase(struct array *arrays) {
    long from = below(ARRAYS);
    struct phase p = {(enum pattern)below(PATTERNS), arrays[from], arrays[(from + 1 + below(ARRAYS - 1)) % ARRAYS], 0,
                      0};
    p.count = p.from.size < p.to.size ? p.from.size : p.to.size;
    p.count = below(3) == 0 ? 1 + below(p.count) : p.count;
    p.step = 1 + below(1L << (1 + below(14)));
    return p;
}

static uint64_t checksum(const void *bytes, long size) {
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (below(2))
    for (long i = 0; i < size; i++) {
        sum += ((const uint8_t *)bytes)[i] * (uint64_t)((2 * i) + 1);
    }
    return sum;
}

static void renew(struct array *array, long limit) {
    free(array->bytes);
    array->size = (limit / 2) + below(limit / 2);
    array->bytes = calloc((size_t)array->size, 1);
    if (below(2) == 0) {
        memset(array->bytes, (int)below(256), (size_t)array->size);
    }
}

int main(int argc, char **argv) {
    state = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    long limit = (argc > 2 ? strtol(argv[2], NULL, 10) : 1500) * 1024;
    uint8_t on_stack[FIXED_BYTES] = {1, 2, 3};
    struct array arrays[ARRAYS] = {[HEAP_ARRAYS] = {global, FIXED_BYTES}, {on_stack, FIXED_BYTES}};
    for (int i = 0; i < HEAP_ARRAYS; i++) {
        renew(&arrays[i], limit);
    }
    for (long left = argc > 3 ? strtol(argv[3], NULL, 10) : 30; left > 0; left--) {
        struct phase one = random_phase(arrays);
        struct phase other = random_phase(arrays);
        long repeats = below(8) == 0 && one.count + other.count < 300000 ? 80 : 1 + below(4);
        if (one.pattern == RENEW) {
            printf("%lu\n", checksum(one.to.bytes, one.to.size));
            renew(&arrays[below(HEAP_ARRAYS)], limit);
        } else if (one.pattern == SERIAL) {
            alone(one);
        } else {
#pragma omp parallel num_threads(below(4) == 0 ? 1 + (int)below(6) : omp_get_max_threads())
            for (long round = 0; round < repeats; round++) {
                run_in_team(one);
                run_in_team(other);
            }
        }
    }
    for (int i = 0; i < ARRAYS; i++) {
        printf("%lu\n", checksum(arrays[i].bytes, arrays[i].size));
    }
    printf("%lu\n", checksum(tallies, sizeof tallies));
    return 0;
}
