// Private, firstprivate, threadprivate, copyin and copyprivate; pointers into stacks and threadprivate data.
#include <omp.h>
#include <stdio.h>
#include <string.h>

struct parameters {
    double scale;
    int table[2000];
};

static int seed = 42;
static struct parameters own;
static _Thread_local long calls;
#pragma omp threadprivate(seed, own)

static int results[64];

static void print_results(const char *name) {
    printf("%s:", name);
    for (int i = 0; i < omp_get_max_threads(); i++) {
        printf(" %d", results[i]);
    }
    printf("\n");
}

static void threadprivates(void) {
    seed = 7;
#pragma omp parallel
    results[omp_get_thread_num()] = seed, calls++;
    print_results("initial");
    own.table[1999] = 5;
#pragma omp parallel copyin(own)
    {
        own.table[1999] += omp_get_thread_num();
        calls++;
    }
#pragma omp parallel
    results[omp_get_thread_num()] = (own.table[1999] * 10) + (int)calls;
    print_results("kept");
}

static void pointers_to_neighbours(void) {
    int *on_stack[64];
    int *in_slot[64];
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        int next = (me + 1) % omp_get_num_threads();
        int local[3000] = {[2999] = me};
        on_stack[me] = &local[2999];
        in_slot[me] = &own.table[3];
        for (int round = 0; round < 4; round++) {
#pragma omp barrier
            *on_stack[next] += 10 * me;
            *in_slot[next] += me;
#pragma omp barrier
            local[2999] += own.table[3];
        }
        results[me] = local[2999];
#pragma omp barrier
    }
    print_results("neighbours");
}

static void copies(int length) {
    struct parameters given = {.scale = 2, .table = {[1500] = 9}};
    double row[length];
    for (int i = 0; i < length; i++) {
        row[i] = i;
    }
    float scalar = 1.5F;
#pragma omp parallel firstprivate(given, row, scalar)
    {
        int broadcast = 0;
#pragma omp single copyprivate(broadcast, seed)
        broadcast = 100, seed = 1000;
        given.table[1500] += omp_get_thread_num();
        row[length - 1] *= given.scale * scalar;
        results[omp_get_thread_num()] = given.table[1500] + (int)row[length - 1] + broadcast + seed;
    }
    print_results("copies");
    printf("%d %g\n", given.table[1500], row[length - 1]);
}

int main(int argc, char **argv) {
    threadprivates();
    pointers_to_neighbours();
    copies(700);
#pragma omp parallel
    results[omp_get_thread_num()] = argc + (strstr(argv[0], "data_clauses") != NULL);
    print_results("arguments");
    return 0;
}
