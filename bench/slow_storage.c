// Preloaded, it makes each positioned write take as long as it would at SLOW_STORAGE bytes a second.
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/types.h>
#include <time.h>

struct iovec;

static ssize_t wait_for(ssize_t bytes) {
    const char *setting = getenv("SLOW_STORAGE");
    double speed = setting == NULL ? 0 : strtod(setting, NULL);
    if (bytes > 0 && speed > 0) {
        long nanoseconds = (long)(1e9 * (double)bytes / speed);
        nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL);
    }
    return bytes;
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    return wait_for(((__typeof__(&pwrite))dlsym(RTLD_NEXT, "pwrite"))(file, bytes, size, offset));
}

ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset) {
    return wait_for(((__typeof__(&pwritev))dlsym(RTLD_NEXT, "pwritev"))(file, parts, count, offset));
}
