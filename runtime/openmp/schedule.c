#include "openmp/schedule.h"

static int64_t divide_up(int64_t a, int64_t b) { return (a / b) + (a % b != 0); }

static struct iterations part_from_zero(enum schedule schedule, int64_t count, int64_t chunk, int thread, int threads) {
    struct iterations own = {.first = count, .last = count - 1, .stride = count, .limit = count - 1};
    if (schedule == SCHEDULE_BLOCKS || threads == 1) {
        int64_t extra = count % threads;
        int64_t length = (count / threads) + (thread < extra);
        own.first = (thread * (count / threads)) + (thread < extra ? thread : extra);
        own.last = own.first + length - 1;
        own.chunks = length > 0;
        return own;
    }
    chunk = chunk < 1 ? 1 : chunk > count ? count : chunk;
    if (schedule == SCHEDULE_SIMD_BLOCKS) {
        chunk = divide_up(divide_up(count, threads), chunk) * chunk;
    }
    int64_t all_chunks = divide_up(count, chunk);
    if (thread >= all_chunks) {
        return own;
    }
    own.first = thread * chunk;
    own.chunks = divide_up(all_chunks - thread, threads);
    // The program adds the stride in the counter's own type, so an only chunk and its stride end with the loop.
    int64_t left = count - own.first;
    own.last = own.first + (chunk < left ? chunk : left) - 1;
    own.stride = own.chunks == 1 ? left : chunk * threads;
    return own;
}

struct iterations schedule_static(enum schedule schedule, int64_t first, int64_t last, int64_t chunk, int thread,
                                  int threads) {
    if (last < first) {
        return (struct iterations){first, last, 1, 0, last};
    }
    struct iterations own = part_from_zero(schedule, last - first + 1, chunk, thread, threads);
    return (struct iterations){first + own.first, first + own.last, own.stride, own.chunks, last};
}
