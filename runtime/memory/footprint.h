// Uses the compiler's prediction of what a loop touches to place and fetch its pages in bulk.
//
// A footprint is a hint: if it is wrong, faults still bring the right pages. It is evaluated when its loop first
// faults, so a loop that finds its pages in place pays nothing.
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stdint.h>

// Generated for a loop. Reports the accesses of iterations `first` to `last` through outgrow_touch.
typedef void footprint_function(const void *captures, int64_t first, int64_t last);

// One for each loop, private to the rank, and zero at the start.
struct loop_site {
    _Atomic uint32_t evaluations;
    _Atomic uint16_t to_skip;
    _Atomic uint16_t futile;
};

// The iterations of one thread: `chunks` runs, each `stride` after the one before, and none beyond `limit`.
struct iterations {
    int64_t first, last, stride, chunks, limit;
};

struct footprint {
    struct loop_site *site;
    footprint_function *function;
    const void *captures;
    struct iterations iterations;
};

// The calling thread starts a loop. These need no lock.
void footprint_expect(struct footprint footprint, int threads_here);
void footprint_forget(void);

// From the fault handler. If the fault came from a footprint, footprint_abandon does not return.
void footprint_apply_pending(void);
void footprint_abandon(void);

enum { TOUCH_WRITES = 1, TOUCH_VARIES = 2 }; // the second: it depends on the iteration

struct dimension {
    int64_t stride, count;
};

// Reports `size` bytes at `base` plus every sum of multiples of the strides. May reorder the dimensions.
EXPORT void outgrow_touch(int64_t flags, int64_t base, int64_t size, int64_t rank, struct dimension *dimensions);
