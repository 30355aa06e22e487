#include "os/signals.h"

#include "base/job.h"
#include "base/private_heap.h"
#include "base/report.h"
#include "os/backtrace.h"
#include "os/mapping.h"
#include "os/program_signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#ifndef __x86_64__
#error "Outgrow's runtime needs Linux on x86-64"
#endif

#define HANDLER_STACK_BYTES MIB
enum { FAULT_WAS_WRITE = 1 << 1, FAULT_WAS_INSTRUCTION_FETCH = 1 << 4 };

PER_THREAD uintptr_t signals_faulting_instruction;

static struct fault_handlers handlers;

static _Noreturn void die_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

// A place for a debugger's breakpoint.
__attribute__((noinline)) static void report_crash(int number, const siginfo_t *info, const ucontext_t *context,
                                                   bool bad_access) {
    static atomic_flag reporting = ATOMIC_FLAG_INIT;
    static PER_THREAD bool reporting_here;
    if (reporting_here) {
        return;
    }
    reporting_here = true;
    while (atomic_flag_test_and_set(&reporting)) {
        pause(); // the first thread to crash ends the process
    }
    allocates_shared = false;
    if (bad_access) {
        bool writing = (context->uc_mcontext.gregs[REG_ERR] & FAULT_WAS_WRITE) != 0;
        const char *cause = info->si_code == SI_KERNEL ? NULL : handlers.explain((uintptr_t)info->si_addr);
        report_line("outgrow: rank %d crashed: %s (%s address %#lx)", job.rank,
                    cause == NULL ? "invalid memory access" : cause, writing ? "writing" : "reading",
                    (uintptr_t)info->si_addr);
    } else {
        report_line("outgrow: rank %d crashed: %s", job.rank, strsignal(number));
    }
    backtrace_report((uintptr_t)context->uc_mcontext.gregs[REG_RIP]);
}

static void on_signal(int number, siginfo_t *info, void *raw_context) {
    const ucontext_t *context = raw_context;
    bool bad_access = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
    greg_t cause = context->uc_mcontext.gregs[REG_ERR];
    if (bad_access && (cause & FAULT_WAS_INSTRUCTION_FETCH) == 0) {
        int saved_errno = errno;
        signals_faulting_instruction = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
        bool resolved = handlers.resolve((uintptr_t)info->si_addr, (cause & FAULT_WAS_WRITE) != 0);
        signals_faulting_instruction = 0;
        errno = saved_errno;
        if (resolved) {
            return;
        }
    }
    if (!program_signals_handle_crash(number, info, raw_context)) {
        report_crash(number, info, context, bad_access);
        die_by(number);
    }
}

void signals_install(struct fault_handlers given) {
    handlers = given;
    // Not deferred: a footprint, which runs inside the handler, may fault in turn.
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        sigaction(numbers[i], &action, NULL);
    }
}

void signals_prepare_thread(void) {
    program_signals_admit_faults();
    sigaltstack(&(stack_t){.ss_sp = mapping_anywhere(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES}, NULL);
}
