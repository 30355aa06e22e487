// Which thread runs which iteration, for every kind of loop.
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LIMIT = 3000 };
static int owner[LIMIT];

static void report(const char *name, int count, long last) {
    unsigned long hash = 0;
    for (int i = 0; i < LIMIT; i++) {
        hash = (hash * 31) + (unsigned long)owner[i];
    }
    printf("%s %d: %lu, last %ld\n", name, count, hash, count > 0 ? last : 0);
    memset(owner, 0, sizeof owner);
}

static void fixed_owners(int n) {
    long last = 0;
#pragma omp parallel for lastprivate(last)
    for (int i = 0; i < n; i++) {
        owner[i] += 1 + omp_get_thread_num(), last = i;
    }
    report("blocks", n, last);
#pragma omp parallel for schedule(static, 7) lastprivate(last)
    for (unsigned i = 0; i < (unsigned)n; i++) {
        owner[i] += 1 + omp_get_thread_num(), last = i;
    }
    report("chunks", n, last);
#pragma omp parallel for schedule(static, 1) lastprivate(last)
    for (long i = n - 1; i >= 0; i -= 3) {
        owner[i] += 1 + omp_get_thread_num(), last = i;
    }
    report("downwards", n, last);
#pragma omp parallel for collapse(2) lastprivate(last)
    for (int i = 0; i < 2; i++) {
        for (size_t j = 0; j < (size_t)n / 2; j++) {
            owner[(2 * j) + i] += 1 + omp_get_thread_num(), last = (long)j;
        }
    }
    report("collapsed", n / 2, last);
    omp_set_schedule(omp_sched_static, 5);
#pragma omp parallel for schedule(runtime) lastprivate(last)
    for (int i = 0; i < n; i++) {
        owner[i] += 1 + omp_get_thread_num(), last = i;
    }
    report("runtime", n, last);
}

static void any_owners(int n) {
    long last = 0;
#pragma omp parallel
    {
#pragma omp for schedule(dynamic, 4) nowait
        for (int i = 0; i < n / 2; i++) {
            owner[i]++;
        }
#pragma omp for schedule(guided) lastprivate(last)
        for (int i = n / 2; i < n; i++) {
            owner[i] += 2, last = i;
        }
#pragma omp for schedule(monotonic : dynamic)
        for (int i = 0; i < n; i++) {
            owner[i] *= 3;
        }
    }
    report("dynamic", n, last);
    last = 0;
#pragma omp parallel for ordered schedule(dynamic, 3)
    for (int i = 0; i < n % 100; i++) {
        if (i % 5 != 2) {
#pragma omp ordered
            last = (last * 7 + i) % 1000003;
        }
    }
#pragma omp parallel for ordered
    for (int i = 0; i < n; i++) {
#pragma omp ordered
        last = (last * 5 + i) % 1000003;
    }
    report("ordered", n, last);
}

static void monotonic_at_run_time(void) {
    omp_sched_t kind = 0;
    int chunk = 0;
    omp_set_schedule(omp_sched_auto, 7);
    omp_get_schedule(&kind, &chunk);
    printf("%x %d\n", (unsigned)kind, chunk);
    omp_set_schedule(omp_sched_dynamic | omp_sched_monotonic, 0);
    omp_get_schedule(&kind, &chunk);
    int latest = -1;
    int steps_back = 0;
#pragma omp parallel for schedule(runtime) firstprivate(latest) reduction(+ : steps_back)
    for (int i = 0; i < LIMIT; i++) {
        steps_back += i < latest;
        latest = i;
        if (i == 0) {
            usleep(2000);
        }
    }
    printf("%x %d %d\n", (unsigned)kind, chunk, steps_back);
}

// The optimiser turns each chunk into a subtraction.
static void near_the_limits(void) {
#ifdef __OPTIMIZE__
    long count = 0;
    long last = 0;
#pragma omp parallel for reduction(+ : count) lastprivate(last)
    for (unsigned i = 0; i < UINT_MAX; i++) {
        count++, last = i;
    }
    printf("%ld %ld\n", count, last);
#pragma omp parallel for reduction(+ : count) lastprivate(last)
    for (int i = INT_MAX; i > INT_MIN; i--) {
        count++, last = i;
    }
    printf("%ld %ld\n", count, last);
#pragma omp parallel for reduction(+ : count) lastprivate(last) schedule(static, 1L << 32)
    for (unsigned long i = ULONG_MAX - (1UL << 36); i < ULONG_MAX; i++) {
        count++, last = (long)i;
    }
    printf("%ld %ld\n", count, last);
#pragma omp parallel for reduction(+ : count) lastprivate(last) schedule(monotonic : dynamic, 1L << 32)
    for (long i = LONG_MIN + (1L << 36); i > LONG_MIN; i--) {
        count++, last = i;
    }
    printf("%ld %ld\n", count, last);
#endif
}

int main(void) {
    monotonic_at_run_time();
    near_the_limits();
    static const int counts[] = {0, 1, 2, 3, 8, 29, 2999};
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        fixed_owners(counts[i]);
        any_owners(counts[i]);
    }
    return 0;
}
