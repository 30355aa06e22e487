// Private or shared, scalar or array, heap or stack, read or written: all sixteen.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 3000, THREADS = 64 };

static long seen[THREADS];

static void report(const char *kind, long after) {
    printf("%s: %ld", kind, after);
    for (int i = 0; i < omp_get_max_threads(); i++) {
        printf(" %ld", seen[i]);
    }
    printf("\n");
}

// One thread writes, and all read what it wrote, and what serial code wrote before.
static void share(const char *kind, long *values, int length) {
    values[length - 1] = 7;
#pragma omp parallel
    {
        long before = values[length - 1];
#pragma omp barrier
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            values[length - 1] = 30;
        }
#pragma omp barrier
        seen[omp_get_thread_num()] = before + values[length - 1];
    }
    report(kind, values[length - 1]);
}

static void private_on_heap(const char *kind, int length) {
    long *values = NULL;
#pragma omp parallel private(values)
    {
        values = calloc((size_t)length, sizeof *values);
        values[length - 1] += 5 + omp_get_thread_num();
#pragma omp barrier
        seen[omp_get_thread_num()] = values[length - 1];
        free(values);
    }
    report(kind, values == NULL);
}

int main(void) {
    long scalar = 1;
    long array[LENGTH] = {[LENGTH - 1] = 2};
#pragma omp parallel firstprivate(scalar)
    seen[omp_get_thread_num()] = scalar += omp_get_thread_num();
    report("private stack scalar", scalar);
#pragma omp parallel firstprivate(array)
    seen[omp_get_thread_num()] = array[LENGTH - 1] += omp_get_thread_num();
    report("private stack array", array[LENGTH - 1]);
    private_on_heap("private heap scalar", 1);
    private_on_heap("private heap array", LENGTH);
    share("shared stack scalar", &scalar, 1);
    share("shared stack array", array, LENGTH);
    share("shared heap scalar", malloc(sizeof(long)), 1);
    share("shared heap array", malloc(LENGTH * sizeof(long)), LENGTH);
    return 0;
}
