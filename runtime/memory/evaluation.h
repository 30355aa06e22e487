// Runs a footprint function, which the compiler generated from a loop, and collects the addresses that it reports.
// Needs no lock, and may fault.
#pragma once

#include "base/buffer.h"
#include "base/job.h"

#include <stdbool.h>
#include <stdint.h>

// Reports the accesses of iterations `first` to `last` through outgrow_touch.
typedef void footprint_function(const void *captures, int64_t first, int64_t last);

// The iterations of one thread: `chunks` runs, each `stride` after the one before, and none beyond `limit`.
struct iterations {
    int64_t first, last, stride, chunks, limit;
};

enum {
    TOUCH_WRITES = 1,
    TOUCH_VARIES = 2, // with the iteration
    TOUCH_STEERS = 4, // a read whose value the footprint depends on
    TOUCH_KINDS = 8
};

// Start with all zeros.
struct evaluation {
    struct buffer addresses[TOUCH_KINDS]; // range sets, by their flags; they may have more than was reported
    size_t steps;
    bool incomplete; // something that was reported is missing from them
};

void evaluate(footprint_function *function, const void *captures, struct iterations iterations,
              struct evaluation *result);
void evaluation_free(struct evaluation *evaluation);

// Returns a normalised range set of the written addresses, and marks the evaluation incomplete if they steer it.
struct buffer evaluation_writes(struct evaluation *evaluation);

// From the fault handler, for a bad address. Does not return if a footprint function caused the fault.
void evaluation_abandon(void);

struct dimension {
    int64_t stride, count;
};

// Reports `size` bytes at `base` plus every sum of multiples of the strides. May reorder the dimensions.
EXPORT void outgrow_touch(int64_t flags, int64_t base, int64_t size, int64_t rank, struct dimension *dimensions);

// Reports a condition of the footprint.
EXPORT void outgrow_require_positive(int64_t value);
