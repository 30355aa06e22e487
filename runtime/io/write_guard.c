#include "io/write_guard.h"

#include "base/job.h"
#include "base/units.h"
#include "io/descriptors.h"
#include "os/original.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static PER_THREAD bool guarding;
static PER_THREAD int failure;
static PER_THREAD struct iovec dropped;

// A file's own structures are shorter, or start with a signature.
#define SHORTEST_DROPPED_BYTES (64 * KIB)

void write_guard_begin(void) {
    guarding = true;
    failure = 0;
}

int write_guard_end(void) {
    guarding = false;
    return failure;
}

void write_guard_drop(const void *pattern, size_t size) { dropped = (struct iovec){(void *)pattern, size}; }

size_t write_guard_drops(const struct iovec *parts, int count) {
    size_t size = 0;
    for (const struct iovec *part = parts; dropped.iov_len > 0 && part < parts + count; part++) {
        const char *bytes = part->iov_base;
        if (part->iov_len < SHORTEST_DROPPED_BYTES || memcmp(bytes, dropped.iov_base, dropped.iov_len) != 0 ||
            memcmp(bytes, bytes + dropped.iov_len, part->iov_len - dropped.iov_len) != 0) {
            return 0;
        }
        size += part->iov_len;
    }
    return size;
}

// A short write tells its cause only when the rest is tried.
static void write_rest(int file, struct iovec part, off_t offset, size_t done) {
    while (done < part.iov_len && failure == 0) {
        const char *rest = (const char *)part.iov_base + done;
        ssize_t written = offset == AT_FILE_POSITION
                              ? ORIGINAL(write)(file, rest, part.iov_len - done)
                              : ORIGINAL(pwrite)(file, rest, part.iov_len - done, offset + (off_t)done);
        done += written > 0 ? (size_t)written : 0;
        failure = written == 0 ? EIO : written < 0 && errno != EINTR ? errno : 0;
    }
}

ssize_t write_guard_review(int file, const struct iovec *parts, int count, off_t offset, ssize_t written) {
    size_t size = 0;
    for (int i = 0; guarding && i < count; i++) {
        size += parts[i].iov_len;
    }
    int error_number = errno;
    struct stat status;
    if (!guarding || written == (ssize_t)size || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        errno = error_number;
        return written;
    }
    size_t done = written > 0 ? (size_t)written : 0;
    for (int i = 0; i < count; i++) {
        write_rest(file, parts[i], offset, done);
        done -= min_size(done, parts[i].iov_len);
        offset += offset == AT_FILE_POSITION ? 0 : (off_t)parts[i].iov_len;
    }
    return (ssize_t)size;
}

INTERPOSE ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset) {
    size_t size = write_guard_drops(parts, count);
    if (size > 0) {
        return (ssize_t)size;
    }
    for (int i = 0; i < count; i++) {
        size += parts[i].iov_len;
    }
    descriptors_before_write(file, offset, size);
    return write_guard_review(file, parts, count, offset, ORIGINAL(pwritev)(file, parts, count, offset));
}

INTERPOSE ssize_t pwritev64(int file, const struct iovec *parts, int count, off_t offset) {
    return pwritev(file, parts, count, offset);
}

// A network file system sends what it has held back when a file is closed, and only then finds the disk full.
INTERPOSE int fsync(int file) {
    if (!guarding) {
        return ORIGINAL(fsync)(file);
    }
    int copy = ORIGINAL(dup)(file);
    int status = copy < 0 ? 0 : ORIGINAL(close)(copy);
    if (status != 0 && failure == 0) {
        failure = errno;
    }
    return 0;
}

INTERPOSE int ftruncate(int file, off_t length) {
    descriptors_before_write(file, length, SIZE_MAX);
    int status = ORIGINAL(ftruncate)(file, length);
    if (status != 0 && guarding && (errno == EFBIG || errno == ENOSPC || errno == EDQUOT || errno == EIO)) {
        failure = errno;
        return 0;
    }
    return status;
}

INTERPOSE int ftruncate64(int file, off_t length) { return ftruncate(file, length); }
