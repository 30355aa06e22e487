// Counts how often each instruction of a kernel runs, by stepping through it: tracer LIBRARY [KERNEL ROWS]...
// Prints the kernel, the instruction's address in the library, and the count.
#include <dlfcn.h>
#include <elf.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CODE_BYTES = 1 << 20, DATA_BYTES = 1 << 22 };

static uintptr_t next_instruction(pid_t child) {
    struct user_regs_struct registers = {0};
    ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &(struct iovec){&registers, sizeof registers});
#ifdef __x86_64__
    return registers.rip;
#else
    return registers.pc;
#endif
}

static int stops_by(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
}

static int trace(void (*kernel)(void *, void *, long), const char *name, long rows, uintptr_t base) {
    static _Alignas(64) char out[DATA_BYTES], in[DATA_BYTES];
    static unsigned counts[MOST_CODE_BYTES];
    pid_t child = fork();
    if (child == 0 && ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0) {
        raise(SIGSTOP);
        kernel(out, in, rows);
        raise(SIGSTOP);
    }
    if (child == 0) {
        _exit(1);
    }
    int signal = child > 0 && stops_by(child) == SIGSTOP ? SIGTRAP : 0;
    while (signal == SIGTRAP) {
        uintptr_t address = next_instruction(child) - base;
        counts[address < MOST_CODE_BYTES ? address : 0]++;
        signal = ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0 ? stops_by(child) : 0;
    }
    if (child > 0 && signal != 0) {
        kill(child, SIGKILL);
        stops_by(child);
    }
    for (size_t address = 1; address < MOST_CODE_BYTES; address++) {
        if (counts[address] > 0) {
            printf("%s %zu %u\n", name, address, counts[address]);
            counts[address] = 0;
        }
    }
    return signal == SIGSTOP;
}

int main(int count, char **arguments) {
    // Each step passes between two processes, which is quickest on one core.
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_setaffinity(0, sizeof here, &here);
    void *library = dlopen(arguments[1], RTLD_NOW);
    for (int i = 2; library != NULL && i + 1 < count; i += 2) {
        Dl_info found;
        void *kernel = dlsym(library, arguments[i]);
        if (kernel == NULL || !dladdr(kernel, &found) ||
            !trace((void (*)(void *, void *, long))kernel, arguments[i], strtol(arguments[i + 1], NULL, 10),
                   (uintptr_t)found.dli_fbase)) {
            return 1;
        }
    }
    return library == NULL;
}
