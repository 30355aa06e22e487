// The kernels that are the same on every processor. Java calls them with whole numbers and addresses.
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

enum { HUGE_PAGE_BYTES = 1 << 21, UNROLLING = 8, ADDITIONS = 64 };

long pin(long processor) {
    cpu_set_t set[8];
    CPU_ZERO_S(sizeof set, set);
    CPU_SET_S((size_t)processor, sizeof set, set);
    return sched_setaffinity(0, sizeof set, set);
}

// Untouched, so that the thread that first writes a part decides where it lies. Zero if there is no room.
long map(long bytes) {
    void *start =
        mmap(NULL, (size_t)bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return 0;
    }
    madvise(start, (size_t)bytes + HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return (long)start;
}

long unmap(void *start, long bytes) { return munmap(start, (size_t)bytes + HUGE_PAGE_BYTES); }

// Each addition waits for the last, and takes one cycle. Some processors add a constant for nothing.
long add_in_turn(long rounds) {
    long sum = 0;
    long one = 1;
    __asm__("" : "+r"(one));
    for (long round = 0; round < rounds; round++) {
#pragma clang loop unroll_count(ADDITIONS)
        for (int i = 0; i < ADDITIONS; i++) {
            sum += one;
            __asm__ volatile("" : "+r"(sum));
        }
    }
    return sum;
}

// For the calling thread, outside the kernel. Negative if it is not granted.
long counter_open(long type, long event) {
    struct perf_event_attr wanted = {
        .type = (uint32_t)type, .size = sizeof wanted, .config = (uint64_t)event, .exclude_kernel = 1, .exclude_hv = 1};
    return syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

long counter_close(long counter) {
    long count = 0;
    count = read((int)counter, &count, sizeof count) == sizeof count ? count : 0;
    close((int)counter);
    return count;
}

#define STREAM(name, statement)                                                                                        \
    long name(double *restrict a, double *restrict b, double *restrict c, long count) {                                \
        (void)a, (void)b;                                                                                              \
        for (long i = 0; i < count; i++) {                                                                             \
            statement;                                                                                                 \
        }                                                                                                              \
        return 0;                                                                                                      \
    }

// NOLINTBEGIN(readability-non-const-parameter)
STREAM(stream_start, (a[i] = 1, b[i] = 2, c[i] = 0))
STREAM(stream_copy, c[i] = a[i])
STREAM(stream_scale, b[i] = 0.5 * c[i])
STREAM(stream_add, c[i] = a[i] + b[i])
STREAM(stream_triad, a[i] = b[i] + (0.5 * c[i]))
// NOLINTEND(readability-non-const-parameter)

typedef double vector __attribute__((vector_size(VECTOR_BYTES)));

long read_through(const volatile vector *start, long bytes, long passes) {
    const volatile vector *end = start + (bytes / VECTOR_BYTES);
    for (long pass = 0; pass < passes; pass++) {
        for (const volatile vector *next = start; next < end; next += UNROLLING) {
#pragma clang loop unroll_count(UNROLLING)
            for (int i = 0; i < UNROLLING; i++) {
                (void)next[i];
            }
        }
    }
    return 0;
}

// Makes one cycle through all places at this stride: backwards, or shuffled by Sattolo's method.
long link_chain(char *start, long bytes, long stride, long shuffled) {
    long count = bytes / stride;
    for (long i = 0; i < count; i++) {
        *(char **)(start + (i * stride)) = start + ((shuffled ? i : (i + count - 1) % count) * stride);
    }
    uint64_t state = 1;
    for (long i = count - 1; shuffled && i > 0; i--) {
        state = (state * 6364136223846793005) + 1442695040888963407;
        char **one = (char **)(start + (i * stride));
        char **other = (char **)(start + ((long)((state >> 32) * (uint64_t)i >> 32) * stride));
        char *kept = *one;
        *one = *other;
        *other = kept;
    }
    return 0;
}

// Returns where it has got to.
long chase(void *place, long loads) {
    for (long i = 0; i < loads; i++) {
        place = *(void *volatile *)place;
    }
    return (long)place;
}

long repeat(void (*kernel)(void *, void *, long), void *out, void *in, long rows, long times) {
    for (long i = 0; i < times; i++) {
        kernel(out, in, rows);
    }
    return 0;
}

// These return a negative error number for a failure. The file has no name.
long file_open(char *pattern) {
    int file = mkstemp(pattern);
    return file < 0 || unlink(pattern) != 0 ? -errno : file;
}

long file_close(long file) { return close((int)file); }

long file_move(long file, char *buffer, long size, long times, long writing) {
    off_t offset = 0;
    for (off_t end = size * times; offset < end;) {
        size_t left = (size_t)(size - (offset % size));
        ssize_t moved = writing ? pwrite((int)file, buffer, left, offset) : pread((int)file, buffer, left, offset);
        if (moved <= 0 && (moved == 0 || errno != EINTR)) {
            return moved == 0 ? -EIO : -errno;
        }
        offset += moved > 0 ? moved : 0;
    }
    return writing && fsync((int)file) != 0 ? -errno : 0;
}

long file_forget(long file) { return -posix_fadvise((int)file, 0, 0, POSIX_FADV_DONTNEED); }

long error_text(long negative_number) { return (long)strerror((int)-negative_number); }
