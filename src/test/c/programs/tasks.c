// Tasks, taskloops, loops with dependences between iterations, and the rarer locks.
#include <omp.h>
#include <pthread.h>
#include <stdio.h>

static long fibonacci(int n) {
    if (n < 2) {
        return n;
    }
    long a = 0;
    long b = 0;
#pragma omp task shared(a) final(n < 8) if (n > 10)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void tasks(void) {
    long chain = 1;
    long sum = 0;
    int last = 0;
    int counts[100] = {0};
#pragma omp parallel reduction(+ : sum)
    {
        sum += fibonacci(12 + omp_get_thread_num());
#pragma omp single
        {
            for (int i = 0; i < 20; i++) {
#pragma omp task depend(inout : chain) shared(chain)
                chain = (chain * 3) + i;
            }
            // It has no children: stock OpenMP sometimes hangs when tied and untied tasks wait for each other.
#pragma omp task untied depend(inout : chain) shared(chain)
            {
                chain += 5;
#pragma omp taskyield
                chain *= 2;
            }
            int within = 0;
#pragma omp taskloop num_tasks(7) firstprivate(within) lastprivate(last) shared(counts)
            for (int i = 99; i >= 0; i -= 3) {
                counts[i] = ++within;
                last = i + 1;
            }
#pragma omp taskloop firstprivate(within) shared(counts)
            for (int i = 0; i < 100; i++) {
                counts[i] += ++within;
            }
            long total = 0;
#pragma omp taskloop grainsize(4) reduction(+ : total)
            for (int i = 0; i < 100; i++) {
                total += (long)counts[i] * i;
            }
            sum += total;
        }
    }
    printf("%ld %ld %d\n", chain, sum, last);
}

static void wavefront(void) {
    static unsigned cells[40][30];
    for (int round = 0; round < 2; round++) {
#pragma omp parallel for ordered(2) schedule(static, 3)
        for (int i = 1; i < 40; i++) {
            for (int j = 1; j < 30; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
                cells[i][j] += (3 * cells[i - 1][j]) + cells[i][j - 1] + 1;
#pragma omp ordered depend(source)
            }
        }
    }
    printf("%u\n", cells[39][29]);
}

static void locks(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    omp_lock_t held;
    omp_nest_lock_t nested;
    omp_init_lock(&held);
    omp_init_nest_lock(&nested);
    int refused = 0;
    int depths = 0;
    int counted = 0;
#pragma omp parallel reduction(+ : refused)
    {
        int mine = omp_test_lock(&held);
#pragma omp barrier
        refused += !mine;
        if (mine) {
            omp_unset_lock(&held);
        }
        for (int i = 0; i < 200; i++) {
            omp_set_nest_lock(&nested);
            depths += omp_test_nest_lock(&nested);
            omp_unset_nest_lock(&nested);
            omp_unset_nest_lock(&nested);
            pthread_mutex_lock(&mutex);
            counted++;
            pthread_mutex_unlock(&mutex);
        }
    }
    printf("%d %d %d\n", refused, depths, counted);
    static pthread_mutex_t recursive;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&recursive, &attributes);
    for (int i = 0; i < 2; i++) {
        printf("%d %d\n", pthread_mutex_trylock(&mutex), pthread_mutex_trylock(&recursive));
    }
}

static void volatile_flag(void) {
    static volatile int turn;
    static int order;
#pragma omp parallel
    {
        while (turn != omp_get_thread_num()) {
        }
        __asm__ volatile("" ::: "memory");
        order = (order * 10) + omp_get_thread_num() + 1;
        __asm__ volatile("" ::: "memory");
        turn++;
    }
    printf("%d\n", order);
}

int main(void) {
    tasks();
    wavefront();
    locks();
    volatile_flag();
    return 0;
}
