// The cost of a parallel region and of a barrier, with each thread incrementing a counter on a page of its own.
// usage: synchronisation REPEATS
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096, MAX_THREADS = 1024, WARM_UP = 1000 };

static struct {
    _Alignas(PAGE_BYTES) long count;
} counters[MAX_THREADS];

static double microseconds_for_a_region(long repeats) {
    double start = omp_get_wtime();
    for (long i = 0; i < repeats; i++) {
#pragma omp parallel
        counters[omp_get_thread_num() % MAX_THREADS].count++;
    }
    return (omp_get_wtime() - start) / (double)repeats * 1e6;
}

static double microseconds_for_a_barrier(long repeats) {
    double start = omp_get_wtime();
#pragma omp parallel
    for (long i = 0; i < repeats; i++) {
        counters[omp_get_thread_num() % MAX_THREADS].count++;
#pragma omp barrier
    }
    return (omp_get_wtime() - start) / (double)repeats * 1e6;
}

int main(int argc, char **argv) {
    long repeats = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (repeats < 1) {
        fprintf(stderr, "usage: %s REPEATS\n", argv[0]);
        return 2;
    }
    microseconds_for_a_region(WARM_UP);
    double region = microseconds_for_a_region(repeats);
    fprintf(stderr, "region %.3f\nbarrier %.3f\n", region, microseconds_for_a_barrier(repeats));
    return counters[0].count != WARM_UP + (2 * repeats);
}
