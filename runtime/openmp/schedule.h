// Divides a loop's iterations as LLVM's libomp does, so that each thread gets the ones that it always got.
#pragma once

#include "memory/footprint.h"

// libomp's numbers.
enum schedule { SCHEDULE_CHUNKED = 33, SCHEDULE_BLOCKS = 34, SCHEDULE_SIMD_BLOCKS = 45 };

// Iterations 0 to `count` - 1. A thread that gets none has no chunks.
struct iterations schedule_static(enum schedule schedule, int64_t count, int64_t chunk, int thread, int threads);
