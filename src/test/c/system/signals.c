// Handlers, masks and stacks for signals, around data that keeps changing its rank. With an argument, only the data.
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { CELLS = 100000, PAGES = 64, PAGE_WORDS = 1024, STACK_BYTES = 1 << 20 };

static int cells[CELLS];
static volatile sig_atomic_t ticks[PAGES * PAGE_WORDS], tick_count;
static int *volatile nowhere;

// Leaves the last thread's rank as the home of the pages.
static void fill_elsewhere(volatile int *words, int count, int value) {
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        for (int i = 0; i < count; i++) {
            words[i] = value;
        }
    }
}

static long sum_of_cells(void) {
    long sum = 0;
    for (int i = 0; i < CELLS; i++) {
        sum += cells[i];
    }
    return sum;
}

static void with_all_blocked(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    fill_elsewhere(cells, CELLS, 2);
    printf("%ld\n", sum_of_cells());
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void with_own_stack(void) {
    int *memory = malloc(STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = STACK_BYTES}, NULL);
    fill_elsewhere(memory, STACK_BYTES / sizeof *memory, 0);
    fill_elsewhere(cells, CELLS, 3);
    printf("%ld\n", sum_of_cells());
}

static void tick(int number) {
    int page = tick_count % PAGES;
    ticks[page * PAGE_WORDS] = number;
    tick_count++;
}

// The signal comes while thread 0 waits at the barrier.
static void with_timer(void) {
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    struct sigaction installed;
    sigfillset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGALRM, NULL, &installed);
    fill_elsewhere(ticks, PAGES * PAGE_WORDS, 0);
    for (int round = 0; round < 3; round++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 5000}, NULL);
#pragma omp parallel
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            usleep(30000);
        }
        while (tick_count == round) {
            usleep(1000);
        }
    }
    printf("%d %d %d\n", tick_count, ticks[2 * PAGE_WORDS], installed.sa_handler == tick);
}

// The signal comes while thread 0 reads the flag.
static void with_spinning(void) {
    for (int round = tick_count; round < 40; round++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL);
#pragma omp parallel
#pragma omp masked
        while (tick_count == round) {
        }
    }
    printf("%d\n", tick_count);
}

static void last_words(int number) {
    printf("caught %d\n", number);
    fflush(stdout);
}

int main(int count, char **arguments) {
    (void)arguments;
    if (count > 1) {
        fill_elsewhere(cells, CELLS, 1);
        printf("%ld on %d\n", sum_of_cells(), omp_get_num_procs());
        return 0;
    }
    with_all_blocked();
    with_own_stack();
    with_timer();
    with_spinning();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = last_words, .sa_flags = SA_RESETHAND}, NULL);
    return *nowhere;
}
