#include "os/threads.h"

#include "base/private_heap.h"
#include "base/report.h"
#include "os/machine.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

atomic_bool threads_crowded;

struct launch {
    void *(*body)(void *);
    void *argument;
    struct range stack;
};

static PER_THREAD struct launch own_launch;

static void run_launched_body(void) { own_launch.body(own_launch.argument); }

// The C library keeps a thread's own data on the stack that it starts with, so that one must stay private.
static void *launch_thread(void *launch) {
    own_launch = *(struct launch *)launch;
    private_free(launch);
    if (range_length(own_launch.stack) > 0) {
        thread_switch_stack(run_launched_body, own_launch.stack);
    }
    return own_launch.body(own_launch.argument);
}

void thread_start(void *(*body)(void *), void *argument, struct range stack) {
    struct launch *launch = private_allocate(sizeof *launch);
    *launch = (struct launch){body, argument, stack};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, launch_thread, launch);
    if (error != 0) {
        fail("cannot start a thread: %s. Use a smaller team, or raise `ulimit -u`.", strerror(error));
    }
    pthread_attr_destroy(&attributes);
}

void thread_switch_stack(void (*body)(void), struct range stack) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = (void *)stack.start, .ss_size = range_length(stack)};
    context.uc_link = NULL;
    makecontext(&context, body, 0);
    setcontext(&context);
    fail("cannot switch stacks");
}

void thread_block_signals(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

void thread_prefer_short_turns(void) {
    // Since Linux 6.12 a short slice lets a waking thread preempt. Older kernels do so anyway, and ignore this.
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice_nanoseconds, deadline, period;
    } attributes = {.size = sizeof attributes, .nice = getpriority(PRIO_PROCESS, 0), .slice_nanoseconds = 100000};
    syscall(SYS_sched_setattr, 0, &attributes, 0);
    prctl(PR_SET_TIMERSLACK, 1000);
}

void thread_sleep(double seconds) { nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL); }

double patience_pause(struct patience *patience) {
    enum { EAGER_ROUNDS = 256 };
    unsigned eager_rounds = threads_crowded ? 0 : EAGER_ROUNDS;
    if (patience->rounds < eager_rounds) {
        patience->rounds++;
        __builtin_ia32_pause();
        return 0;
    }
    double now = machine_seconds();
    if (patience->since == 0) {
        patience->since = now;
    }
    sched_yield();
    return now - patience->since;
}

void event_raise(struct event *event) {
    event->count++;
    if (event->sleepers > 0) {
        syscall(SYS_futex, &event->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    }
}

void event_await(struct event *event, unsigned seen, double spin_seconds) {
    struct patience patience = {0};
    while (event->count == seen) {
        if (patience_pause(&patience) >= spin_seconds) {
            event->sleepers++;
            syscall(SYS_futex, &event->count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
            event->sleepers--;
        }
    }
}
