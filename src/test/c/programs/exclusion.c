// Critical sections, atomics, locks, and a flag that is passed from thread to thread.
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

static long counter, named, locked;
static atomic_long c11;
static char bytes[64];
static long double wide;

static void contend(void) {
    double product = 1;
    int ticket = 0;
    int *taken = calloc(2000, sizeof *taken);
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < 2000; i++) {
#pragma omp critical
        counter += i;
#pragma omp critical(other)
        named += 2;
#pragma omp atomic
        bytes[i % 64]++;
#pragma omp atomic
        product *= i % 200 == 0 ? 2 : 1;
#pragma omp atomic
        wide += 0.5L;
        atomic_fetch_add(&c11, 3);
        int mine = 0;
#pragma omp atomic capture
        mine = ticket++;
        taken[mine]++;
        omp_set_lock(&lock);
        locked++;
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
    int once = 0;
    for (int i = 0; i < 2000; i++) {
        once += taken[i] == 1;
    }
    printf("%ld %ld %d %d %g %Lg %ld %d %ld\n", counter, named, bytes[0], bytes[63], product, wide, (long)c11, once,
           locked);
    free(taken);
}

// Threads of one rank wait for different tokens at once.
static void several_names(void) {
    long counts[3] = {0};
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < 600; i++) {
        if (i % 3 == 0) {
#pragma omp critical(first)
            counts[0]++;
        } else if (i % 7 < 3) {
#pragma omp critical(second)
            counts[1]++;
        } else {
#pragma omp critical(third)
            counts[2]++;
        }
    }
    printf("%ld %ld %ld\n", counts[0], counts[1], counts[2]);
}

static void share_a_list(void) {
    struct node *list = NULL;
    long sum = 0;
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < 500; i++) {
            struct node *node = malloc(sizeof *node);
            node->value = i;
#pragma omp critical
            node->next = list, list = node;
        }
#pragma omp for schedule(static, 1) reduction(+ : sum)
        for (int i = 0; i < 500; i++) {
            struct node *node = NULL;
#pragma omp critical
            node = list, list = node->next;
            sum += node->value;
            free(node);
        }
    }
    printf("%ld %d\n", sum, list == NULL);
}

static void relay(void) {
    static int baton;
    static long payload[5000];
#pragma omp parallel
    for (int lap = 0; lap < 3; lap++) {
        int turn = (lap * omp_get_num_threads()) + omp_get_thread_num();
        for (int seen = -1; seen != turn;) {
#pragma omp flush
#pragma omp atomic read
            seen = baton;
        }
#pragma omp flush
        for (int i = 0; i < 5000; i++) {
            payload[i] = (payload[i] * 3) + turn + i;
        }
#pragma omp flush
#pragma omp atomic write
        baton = turn + 1;
    }
    printf("%ld %ld\n", payload[0], payload[4999]);
}

// A pipeline as benchmarks write it, with a flush only in the waiting loop.
static void pipeline(void) {
    enum { ROWS = 12, COLUMNS = 700 };
    static unsigned cells[ROWS][COLUMNS];
    char *ready = calloc(ROWS, 1);
#pragma omp parallel
    for (int plane = 0; plane < 30; plane++) {
#pragma omp for nowait schedule(static)
        for (int row = 0; row < ROWS; row++) {
            while ((row > 0 && !ready[row - 1]) || ready[row]) {
#pragma omp flush
            }
            for (int column = 0; column < COLUMNS; column++) {
                cells[row][column] = (3 * cells[row][column]) + (row > 0 ? cells[row - 1][column] : 1);
            }
            __asm__ volatile("" ::: "memory");
            ready[row] = row < ROWS - 1;
            if (row > 0) {
                ready[row - 1] = 0;
            }
        }
    }
    printf("%u %u\n", cells[ROWS - 1][0], cells[ROWS - 1][COLUMNS - 1]);
    free(ready);
}

int main(void) {
    contend();
    several_names();
    share_a_list();
    relay();
    pipeline();
    return 0;
}
