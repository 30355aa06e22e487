// Preloaded into a rank, this kills it with SIGKILL.
//
//   CRASH_RANK=R            which rank; all if it is not set
//   CRASH_CALL=NAME:N       just before or after its Nth call of that function
//   CRASH_MILLISECONDS=T    or that long after it has first synced anything
//   CRASH_DISK=DIR          keeps there what a disk would have after a power cut: the synced state of each file, and
//   the
//                           synced list of each directory, under the working directory
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static bool is_victim(void) {
    const char *victim = getenv("CRASH_RANK");
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return victim == NULL || strcmp(victim, rank != NULL ? rank : "0") == 0;
}

// A call counts twice, before and after.
static void count(const char *function) {
    static atomic_long calls;
    const char *wanted = getenv("CRASH_CALL");
    size_t length = strlen(function);
    if (wanted != NULL && strncmp(wanted, function, length) == 0 && wanted[length] == ':' &&
        ++calls == strtol(wanted + length + 1, NULL, 10) && is_victim()) {
        kill(getpid(), SIGKILL);
    }
}

static void start_clock(void) {
    static atomic_bool started;
    const char *delay = getenv("CRASH_MILLISECONDS");
    timer_t timer = NULL;
    if (delay != NULL && !atomic_exchange(&started, true) && is_victim() &&
        timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                     &timer) == 0) {
        long milliseconds = strtol(delay, NULL, 10);
        timer_settime(timer, 0,
                      &(struct itimerspec){.it_value = {milliseconds / 1000, (milliseconds % 1000 * 1000000) + 1}},
                      NULL);
    }
}

// These go past the program's replacements for the C library's functions.
static int open_directly(int directory, const char *path, int flags) {
    return (int)syscall(SYS_openat, directory, path, flags, 0644);
}

struct key {
    char text[64];
};

// An inode's number is used again, but not at the same time of birth. It starts with d for a directory.
static struct key key_of(int directory, const char *name) {
    struct statx status = {0};
    statx(directory, name, AT_EMPTY_PATH, STATX_TYPE | STATX_INO | STATX_BTIME, &status);
    struct key key;
    snprintf(key.text, sizeof key.text, "%c%llu-%lld.%u", S_ISDIR(status.stx_mode) ? 'd' : 'f', status.stx_ino,
             status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
    return key;
}

static void keep(int disk, int directory, const char *name, bool with_all_inside) {
    int file = open_directly(directory, name, O_RDONLY);
    struct key key = key_of(file, "");
    DIR *listing = key.text[0] == 'd' ? fdopendir(file) : NULL;
    struct key draft;
    snprintf(draft.text, sizeof draft.text, "draft%.50s", key.text);
    int copy = open_directly(disk, draft.text, O_WRONLY | O_CREAT | O_TRUNC);
    for (const struct dirent *entry = NULL; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] != '.') {
            dprintf(copy, "%s %s\n", key_of(file, entry->d_name).text, entry->d_name);
            with_all_inside ? keep(disk, file, entry->d_name, true) : (void)0;
        }
    }
    while (listing == NULL && sendfile(copy, file, NULL, INT_MAX) > 0) {
    }
    syscall(SYS_renameat, disk, draft.text, disk, key.text);
    syscall(SYS_close, copy);
    listing != NULL ? closedir(listing) : syscall(SYS_close, file);
}

// Returns the directory, locked, or else -1.
static int open_disk(void) {
    const char *path = getenv("CRASH_DISK");
    int disk = path == NULL ? -1 : open_directly(AT_FDCWD, path, O_RDONLY);
    flock(disk, LOCK_EX);
    return disk;
}

__attribute__((constructor)) static void keep_what_is_there(void) {
    int disk = open_disk();
    if (disk >= 0 && faccessat(disk, "root", F_OK, 0) != 0) {
        keep(disk, AT_FDCWD, ".", true);
        (void)!symlinkat(key_of(AT_FDCWD, ".").text, disk, "root");
    }
    syscall(SYS_close, disk);
}

// No real power is cut, so nothing need wait for the real disk.
int fsync(int file) {
    start_clock();
    count("fsync");
    int disk = open_disk();
    if (disk >= 0) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        keep(disk, AT_FDCWD, path, false);
        syscall(SYS_close, disk);
    }
    count("fsync");
    return 0;
}

#define COUNTED(type, name, parameters, ...)                                                                           \
    type(name) parameters {                                                                                            \
        count(#name);                                                                                                  \
        type result = NEXT(name)(__VA_ARGS__);                                                                         \
        count(#name);                                                                                                  \
        return result;                                                                                                 \
    }

COUNTED(ssize_t, pwrite, (int file, const void *bytes, size_t size, off_t offset), file, bytes, size, offset)
COUNTED(ssize_t, pread, (int file, void *bytes, size_t size, off_t offset), file, bytes, size, offset)
COUNTED(int, ftruncate, (int file, off_t size), file, size)
COUNTED(int, rename, (const char *from, const char *to), from, to)
COUNTED(int, link, (const char *from, const char *to), from, to)
COUNTED(int, unlinkat, (int directory, const char *path, int flags), directory, path, flags)
