// Divides a loop's iterations as LLVM's libomp does, so that each thread gets the ones that it always got.
#pragma once

#include "memory/footprint.h"

// libomp's numbers.
enum schedule {
    SCHEDULE_CHUNKED = 33,
    SCHEDULE_BLOCKS = 34,
    SCHEDULE_DYNAMIC = 35,
    SCHEDULE_GUIDED = 36,
    SCHEDULE_RUNTIME = 37,
    SCHEDULE_AUTO = 38,
    SCHEDULE_SIMD_BLOCKS = 45,
    SCHEDULE_SIMD_RUNTIME = 47,
    SCHEDULE_ORDERED = 32,          // added to one of the above
    SCHEDULE_NONMONOTONIC = 1 << 30 // likewise
};

// What a compiled loop reads back.
struct share {
    int64_t runs_last_iteration, first, last, stride;
};

// One thread's part of iterations `first` to `last`. A thread that gets none has no chunks.
struct iterations schedule_static(enum schedule schedule, int64_t first, int64_t last, int64_t chunk, int thread,
                                  int threads);
