#include "openmp/schedule.h"

#include "check.h"

#include <string.h>

enum { LIMIT = 200 };

static void each_iteration_runs_once(enum schedule schedule, int64_t count, int64_t chunk, int threads) {
    int runs[LIMIT] = {0};
    int64_t first = (int64_t)random_below(9) - 4;
    for (int thread = 0; thread < threads; thread++) {
        struct iterations own = schedule_static(schedule, first, first + count - 1, chunk, thread, threads);
        int64_t chunks = 0;
        // As compiled code does it, without looking at the number of chunks.
        for (; own.first <= own.limit && own.first <= own.last; own.first += own.stride, own.last += own.stride) {
            for (int64_t i = own.first; i <= own.last && i <= own.limit; i++) {
                runs[i - first]++;
            }
            chunks++;
        }
        CHECK(chunks == own.chunks);
    }
    for (int64_t i = 0; i < LIMIT; i++) {
        CHECK(runs[i] == (i < count));
    }
}

static void an_only_chunk_fits_the_counter(void) {
    struct iterations own = schedule_static(SCHEDULE_CHUNKED, 0, INT32_MAX - 1, 1500000000, 1, 3);
    CHECK(own.first == 1500000000 && own.last == INT32_MAX - 1 && own.first + own.stride == INT32_MAX);
}

int main(void) {
    an_only_chunk_fits_the_counter();
    static const enum schedule schedules[] = {SCHEDULE_BLOCKS, SCHEDULE_CHUNKED, SCHEDULE_SIMD_BLOCKS};
    for (int round = 0; round < 9000; round++) {
        each_iteration_runs_once(schedules[round % 3], (int64_t)random_below(round % 2 == 0 ? LIMIT : 6),
                                 (int64_t)random_below(30), 1 + (int)random_below(9));
    }
    return 0;
}
