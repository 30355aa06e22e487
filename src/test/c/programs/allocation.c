// Memory that is freed and reused, on any rank, must hold what C promises.
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int *early;

__attribute__((constructor)) static void before_main(void) {
    early = calloc(5000, sizeof *early);
#pragma omp parallel for
    for (int i = 0; i < 5000; i++) {
        early[i] = i;
    }
}

static long add_and_sum(long *values, long count) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < count; i++) {
        sum += values[i];
        values[i] += i;
    }
    return sum;
}

static void recycle(void) {
    for (long count = 1000; count < 4000000; count = (count * 3) + 1) {
        long *values = calloc((size_t)count, sizeof *values);
        printf("%ld", add_and_sum(values, count));
        long *grown = realloc(values, (size_t)count * 2 * sizeof *values);
        values = grown == NULL ? values : grown;
        printf(" %ld\n", add_and_sum(values, count));
        free(values);
    }
}

static void rows_from_every_rank(void) {
    enum { ROWS = 60 };
    long *rows[ROWS];
    long sum = 0;
    for (int round = 0; round < 3; round++) {
#pragma omp parallel
        {
#pragma omp for
            for (int i = 0; i < ROWS; i++) {
                rows[i] = calloc(1000 + (i * 3000), sizeof(long));
                rows[i][999 + (i * 3000)] += i + round;
            }
#pragma omp for schedule(static, 1) reduction(+ : sum)
            for (int i = ROWS - 1; i >= 0; i--) {
                long *longer = realloc(rows[i], (2000 + (i * 3000)) * sizeof(long));
                sum += longer[0] + longer[999 + (i * 3000)];
                longer[0] = 77;
                free(longer);
            }
        }
    }
    printf("%ld\n", sum);
}

static void after_main(void) { printf("%d at exit\n", early[4999]); }

static int show_offset(int offset) { return printf("%d\n", offset); }

static int aligned_local_array(int offset) {
    _Alignas(4096) char block[1 << 20];
    char *volatile address = block;
    return show_offset(offset + (int)((uintptr_t)address % 4096));
}

static int local_array_before_a_tail_call(int offset) {
    char block[1 << 20];
    char *volatile address = block;
    address[offset] = 1;
    __attribute__((musttail)) return aligned_local_array(offset + address[offset]);
}

int main(void) {
    local_array_before_a_tail_call(2);
    atexit(after_main);
    recycle();
    rows_from_every_rank();
    for (size_t alignment = 32; alignment <= 1 << 22; alignment *= 8) {
        void *aligned = NULL;
        printf("%d", posix_memalign(&aligned, alignment, 1000));
        printf(" %zu\n", (size_t)((uintptr_t)aligned % alignment));
        free(aligned);
    }
    return 0;
}
