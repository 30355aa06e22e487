#include "os/program_signals.h"

#include "base/private_heap.h"
#include "os/original.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { RETRY_NANOSECONDS = 200000 };

// A signal that came at a bad time, and that a timer will send again.
struct postponement {
    bool has_timer;
    int timer;
    siginfo_t info;
};

static RESUMED struct sigaction wanted[NSIG];
static RESUMED bool is_set[NSIG];
static struct postponement postponements[NSIG];
static bool (*must_wait)(void);

void program_signals_init(bool (*given)(void)) { must_wait = given; }

static bool carries_faults(int number) { return number == SIGSEGV || number == SIGBUS; }

// The thread could not go on after one of these.
static bool is_crash(int number) {
    return number == SIGFPE || number == SIGILL || number == SIGTRAP || number == SIGABRT || number == SIGSYS;
}

static bool has_handler(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

// The kernel kills a thread that faults while the signal is blocked.
void program_signals_admit_faults(void) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    ORIGINAL(pthread_sigmask)(SIG_UNBLOCK, &faults, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context);

static int install(int number) {
    struct sigaction action = wanted[number];
    if (has_handler(&action)) {
        action.sa_sigaction = on_signal;
        action.sa_flags = (action.sa_flags | SA_SIGINFO) & (int)~SA_RESETHAND;
    }
    return carries_faults(number) ? 0 : sigaction(number, &action, NULL);
}

static bool run_handler(int number, siginfo_t *info, void *context) {
    struct sigaction action = wanted[number];
    if (!has_handler(&action)) {
        return false;
    }
    if ((action.sa_flags & (int)SA_RESETHAND) != 0) {
        wanted[number].sa_handler = SIG_DFL;
        install(number);
    }
    action.sa_sigaction(number, info, context); // a plain handler ignores the further arguments
    return true;
}

bool program_signals_handle_crash(int number, siginfo_t *info, void *context) {
    return carries_faults(number) && run_handler(number, info, context);
}

// By system calls, since the C library's timers may allocate.
static bool postpone(int number, const siginfo_t *info) {
    struct postponement *postponement = &postponements[number];
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = number, .sigev_value.sival_ptr = postponement};
    postponement->info = *info;
    if (!postponement->has_timer) {
        postponement->has_timer = syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &postponement->timer) == 0;
    }
    struct itimerspec soon = {.it_value.tv_nsec = RETRY_NANOSECONDS};
    return postponement->has_timer && syscall(SYS_timer_settime, postponement->timer, 0, &soon, NULL) == 0;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &postponements[number]) {
        info = &postponements[number].info;
    }
    if (is_crash(number) || !must_wait() || !postpone(number, info)) {
        program_signals_admit_faults(); // until the handler returns
        run_handler(number, info, context);
    }
    errno = saved_errno;
}

void program_signals_restore(void) {
    for (int number = 1; number < NSIG; number++) {
        if (is_set[number]) {
            install(number);
        }
    }
}

// What the compiler calls for sigaction and signal.
EXPORT int outgrow_sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    struct sigaction old;
    if (sigaction(number, NULL, &old) != 0) {
        return -1;
    }
    if (carries_faults(number) || old.sa_sigaction == on_signal) {
        old = wanted[number];
    }
    if (action != NULL) {
        wanted[number] = *action;
        is_set[number] = install(number) == 0;
        if (!is_set[number]) {
            return -1;
        }
    }
    if (before != NULL) {
        *before = old;
    }
    return 0;
}

EXPORT sighandler_t outgrow_signal(int number, sighandler_t handler) {
    struct sigaction before;
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return outgrow_sigaction(number, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

// The sets are copied, since the kernel might not reach the caller's.
INTERPOSE int pthread_sigmask(int how, const sigset_t *set, sigset_t *before) {
    sigset_t allowed;
    sigset_t old;
    sigemptyset(&old);
    if (set != NULL) {
        allowed = *set;
    }
    if (set != NULL && how != SIG_UNBLOCK) {
        sigdelset(&allowed, SIGSEGV);
        sigdelset(&allowed, SIGBUS);
    }
    int error = ORIGINAL(pthread_sigmask)(how, set != NULL ? &allowed : NULL, &old);
    if (error == 0 && before != NULL) {
        *before = old;
    }
    return error;
}

INTERPOSE int sigprocmask(int how, const sigset_t *set, sigset_t *before) {
    int error = pthread_sigmask(how, set, before);
    errno = error != 0 ? error : errno;
    return error != 0 ? -1 : 0;
}

// The program's stack would be in shared memory, so its handlers use the runtime's.
INTERPOSE int sigaltstack(const stack_t *stack, stack_t *before) {
    stack_t old;
    int status = (int)syscall(SYS_sigaltstack, allocates_shared ? NULL : stack, &old);
    if (status == 0 && before != NULL) {
        *before = old;
    }
    return status;
}
