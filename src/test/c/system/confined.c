// Runs a command as on a more restrictive system: confined RESTRICTION COMMAND...
#define _GNU_SOURCE 1 // NOLINT(bugprone-reserved-identifier)
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

// The call fails if the low half of its second argument is at most `most`.
static int refuse(unsigned call, unsigned most, unsigned error) {
    struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
                                   BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
                                   BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, most, 1, 0),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) | prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static int confine(const char *how) {
    if (strcmp(how, "container") == 0) {
        struct rlimit stack;
        getrlimit(RLIMIT_STACK, &stack);
        stack.rlim_cur = stack.rlim_max;
        return setrlimit(RLIMIT_STACK, &stack) | refuse(SYS_personality, ~0U, EPERM);
    }
    if (strcmp(how, "no-userfaultfd") == 0) {
        return refuse(SYS_userfaultfd, ~0U, EPERM);
    }
    if (strcmp(how, "2048-processors") == 0) {
        return refuse(SYS_sched_getaffinity, (2048 / 8) - 1, EINVAL);
    }
    return setrlimit(strcmp(how, "ulimit-v") == 0 ? RLIMIT_AS : RLIMIT_DATA, &(struct rlimit){8UL << 30, 8UL << 30});
}

int main(int count, char **arguments) {
    if (count > 2 && confine(arguments[1]) == 0) {
        execv(arguments[2], arguments + 2);
    }
    return 127;
}
