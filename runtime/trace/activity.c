#include "trace/activity.h"

#include "trace/stacks.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define SAMPLING_SIGNAL (SIGRTMAX - 3)
enum { SAMPLING_NS = 2000000, PROGRESS_NS = 5000000 };

PER_THREAD uintptr_t activity_place;

static PER_THREAD volatile int waits;
static PER_THREAD uint64_t wait_start, progress_time;

static void take_sample(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    if (waits == 0 && trace_header != NULL && trace_header->finished_at == 0) {
        int saved_errno = errno;
        uintptr_t instruction = (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
        stacks_write((struct record){recorder_now(), activity_place, instruction, .kind = RECORD_SAMPLE}, instruction);
        errno = saved_errno;
    }
}

// The timer counts the thread's own processor time, so its signal finds the thread running, not in a system call.
static void start_sampling(void) {
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigaction(SAMPLING_SIGNAL, &action, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLING_SIGNAL};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    int timer = 0;
    if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0) {
        syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){{0, SAMPLING_NS}, {0, SAMPLING_NS}}, NULL);
    }
}

void activity_start_thread(int index, const struct counter_choice counters[HARDWARE_COUNTERS]) {
    recorder_name_thread(index);
    hardware_start(counters);
    start_sampling();
}

void activity_finish_thread(void) {
    uint64_t now = recorder_now();
    hardware_record(now);
    recorder_write((struct record){now, .kind = RECORD_END});
}

bool activity_begin_wait(void) {
    if (waits++ > 0) {
        return false;
    }
    wait_start = recorder_now();
    hardware_pause();
    return true;
}

bool activity_end_wait(struct record *record) {
    bool outermost = waits == 1;
    if (outermost) {
        hardware_resume();
        record->time = recorder_now();
        record->first = record->time - wait_start;
    }
    waits--;
    return outermost;
}

bool activity_is_waiting(void) { return waits > 0; }

void activity_note_progress(uint64_t now) {
    if (now - progress_time > PROGRESS_NS) {
        progress_time = now;
        hardware_record(now);
    }
}
