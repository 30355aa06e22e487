// Stands in for the runtime. It runs each kernel as one thread after another, records the loads and stores that the
// compiler's coverage hooks report, and prints for each kernel how many bytes the footprint missed or added,
// how many were written though neither a write set nor the flag said so, and how many threads had a write set.
#include "kernels.h"
#include "memory/writes.h"
#include "openmp/schedule.h"

#include <stdio.h>
#include <string.h>

enum { THREADS = 5, READ = 1, WRITTEN = 2 };

double space[SPACE_CELLS];

static unsigned char touched[sizeof space], predicted[sizeof space], proven[sizeof space], possible[sizeof space];
static unsigned char *prediction;
static bool has_write_set, has_may_set;
static int thread;
static struct iterations own;
static long seen, missed, added, write_sets, unproven;

PER_THREAD bool outgrow_wrote_unproven, outgrow_returned_unproven;

static void mark(unsigned char *map, uintptr_t address, size_t size, unsigned char how) {
    for (size_t offset = address - (uintptr_t)space; size > 0; size--, offset++) {
        if (offset < sizeof space) {
            map[offset] |= how;
        }
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the hooks' names are clang's
void __sanitizer_cov_load8(const void *address) { mark(touched, (uintptr_t)address, 8, READ); }
void __sanitizer_cov_store8(const void *address) { mark(touched, (uintptr_t)address, 8, WRITTEN); }
void __sanitizer_cov_load4(const void *address) { mark(touched, (uintptr_t)address, 4, READ); }
void __sanitizer_cov_store4(const void *address) { mark(touched, (uintptr_t)address, 4, WRITTEN); }

void __sanitizer_cov_load1(const void *address) { mark(touched, (uintptr_t)address, 1, READ); }
void __sanitizer_cov_store1(const void *address) { mark(touched, (uintptr_t)address, 1, WRITTEN); }

void __sanitizer_cov_bool_flag_init(const bool *start, const bool *end) { (void)start, (void)end; }

void *__wrap_memcpy(void *to, const void *from, size_t size) {
    mark(touched, (uintptr_t)from, size, READ);
    mark(touched, (uintptr_t)to, size, WRITTEN);
    return memmove(to, from, size);
}
// NOLINTEND(bugprone-reserved-identifier)

void outgrow_touch(int64_t flags, int64_t base, int64_t size, int64_t rank, struct dimension *dimensions) {
    if (rank == 0) {
        mark(prediction, (uintptr_t)base, (size_t)size, (flags & TOUCH_WRITES) != 0 ? WRITTEN : READ);
        return;
    }
    for (int64_t i = 0; i < dimensions->count; i++) {
        outgrow_touch(flags, base + (i * dimensions->stride), size, rank - 1, dimensions + 1);
    }
}

void outgrow_loop_begin(int64_t schedule, int64_t first, int64_t last, int64_t chunk, int64_t largest,
                        struct share *share) {
    (void)largest;
    own = schedule_static((enum schedule)schedule, first, last, chunk, thread, THREADS);
    *share = (struct share){false, own.first, own.last, own.stride};
}

void outgrow_require_positive(int64_t value) {
    has_write_set &= value > 0;
    has_may_set &= value > 0;
}

static void predict(unsigned char *map, footprint_function *function, const void *captures) {
    prediction = map;
    for (int64_t chunk = 0; chunk < own.chunks; chunk++) {
        int64_t last = own.last + (chunk * own.stride);
        function(captures, own.first + (chunk * own.stride), last < own.limit ? last : own.limit);
    }
}

void outgrow_loop_footprint(void *site, footprint_function *function, const void *captures) {
    (void)site;
    predict(predicted, function, captures);
}

void outgrow_loop_writes(void *site, footprint_function *function, const void *captures) {
    (void)site;
    has_write_set = true;
    predict(proven, function, captures);
}

void outgrow_loop_may_set(void *site, footprint_function *function, const void *captures) {
    (void)site;
    has_may_set = true;
    predict(possible, function, captures);
}

int64_t outgrow_loop_next_piece(void) { return false; }

void outgrow_loop_end(void) {}

void outgrow_fork(void (*body)(const void *), const void *arguments, int64_t size) {
    (void)size;
    for (thread = 0; thread < THREADS; thread++) {
        memset(touched, 0, sizeof touched);
        memset(predicted, 0, sizeof predicted);
        memset(proven, 0, sizeof proven);
        memset(possible, 0, sizeof possible);
        has_may_set = has_write_set = outgrow_wrote_unproven = false;
        body(arguments);
        write_sets += has_write_set;
        for (size_t i = 0; i < sizeof space; i++) {
            seen += touched[i] != 0;
            missed += (touched[i] & ~predicted[i]) != 0;
            added += (predicted[i] & ~touched[i]) != 0;
            unproven += (has_write_set || !outgrow_wrote_unproven) && (touched[i] & ~proven[i] & WRITTEN) != 0;
            unproven += has_may_set && (touched[i] & ~possible[i]) != 0;
        }
    }
}

int main(void) {
    for (const struct kernel *kernel = kernels; kernel->name != NULL; kernel++) {
        seen = missed = added = write_sets = unproven = 0;
        kernel->run();
        printf("%s %ld %ld %ld %ld %ld\n", kernel->name, seen, missed, added, unproven, write_sets);
    }
    return 0;
}
