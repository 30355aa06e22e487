// Ends in the way that the argument names, on the team's last thread, while the others wait or work.
#include <assert.h>
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int *volatile nowhere;
static volatile int zero;

static void farewell(void) { printf("handler ran\n"); }

static void quick_farewell(void) {
    puts("quick handler ran");
    fflush(stdout);
}

__attribute__((noinline)) static void store(int *place) {
    *place = 1; // the null pointer
}

__attribute__((noinline)) static int descend(const volatile char *above) {
    volatile char frame[4000] = {*above};
    return zero ? 0 : descend(frame) + frame[zero];
}

static void end(const char *how) {
    if (strcmp(how, "null") == 0) {
        store(nowhere); // the call
        puts("survived");
    } else if (strcmp(how, "assert") == 0) {
        assert(zero);
    } else if (strcmp(how, "divide") == 0) {
        zero = 100 / zero;
    } else if (strcmp(how, "overflow") == 0) {
        zero = descend("");
    } else if (strcmp(how, "free") == 0) {
        nowhere = (int *)malloc(64) + 1;
        free(nowhere);
    } else if (strcmp(how, "_exit") == 0) {
        _exit(9);
    } else if (strcmp(how, "quick_exit") == 0) {
        at_quick_exit(quick_farewell);
        quick_exit(0);
    } else {
        exit((int)strtol(how, NULL, 10));
    }
}

static void overflow_a_counter(void) {
#pragma omp parallel for schedule(static, 100000000)
    for (int i = 0; i < INT_MAX; i++) {
    }
}

int main(int argc, char **argv) {
    if (strcmp(argv[argc - 1], "chunks") == 0) {
        overflow_a_counter();
    }
    atexit(farewell);
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        end(argv[argc - 1]);
    } else if (omp_get_thread_num() == 0) {
        while (!zero) {
        }
    }
    return 99;
}
