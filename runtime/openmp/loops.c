// Worksharing loops with a static schedule, and the footprints of all loops.
#include "openmp/loops.h"

#include "base/report.h"
#include "memory/coherence.h"
#include "memory/plans.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "openmp/loop_trace.h"
#include "openmp/schedule.h"
#include "openmp/team.h"
#include "os/machine.h"

#include <errno.h>
#include <inttypes.h>

PER_THREAD struct iterations loop_iterations;
PER_THREAD bool loop_may_grow;

// A write set leaves out local arrays, and those of serial code may be on the heap.
void loops_note_begun(void) {
    if (self.size == 1) {
        writes_note_unproven();
    }
}

// `largest` is what the type of the compiled loop's counter can hold.
EXPORT void outgrow_loop_begin(int64_t schedule, int64_t first, int64_t last, int64_t chunk, int64_t largest,
                               struct share *share) {
    struct iterations own = schedule_static((enum schedule)schedule, first, last, chunk, self.id, self.size);
    int64_t to_last_chunk = (own.chunks - 1) * own.stride;
    if (own.chunks > 1 && own.first + to_last_chunk > largest - own.stride) {
        fail("a loop of %" PRId64 " iterations with schedule(static, %" PRId64 ") overflows its counter after the last "
             "chunk. Give it a 64-bit counter, or no chunk size.",
             last - first + 1, chunk);
    }
    bool runs_last = own.chunks > 0 && own.last + to_last_chunk >= last;
    *share = (struct share){runs_last, own.first, own.last, own.stride};
    loop_iterations = own;
    loop_may_grow = false;
    loops_note_begun();
    TRACE(loop_trace_begin(CALL_SITE));
    plans_arrive_at(__builtin_return_address(0));
}

// Follows the beginning of a loop if the compiler could tell what it touches.
EXPORT void outgrow_loop_footprint(struct loop_site *site, footprint_function *function, const void *captures) {
    if (job.ranks > 1 && self.size > 1 && loop_iterations.chunks > 0 && !settings.ignore_footprints) {
        footprint_expect((struct footprint){site, function, captures, loop_iterations}, team_threads_here());
    }
    TRACE(loop_trace_footprint(function, captures, loop_iterations));
}

// Likewise, if the compiler could prove what the loop writes.
EXPORT void outgrow_loop_writes(struct write_site *site, footprint_function *function, const void *captures) {
    if (job.ranks == 1 || self.size == 1 || settings.ignore_footprints || loop_may_grow || team_is_gathered()) {
        writes_note_unproven();
    } else if (loop_iterations.chunks > 0) {
        writes_expect(site, function, captures, loop_iterations);
    }
}

EXPORT void outgrow_loop_end(void) {
    footprint_forget();
    TRACE(loop_trace_end());
}

// Long loops call this every `stride` iterations, so that other ranks need not wait for the helper thread. Returns the
// next stride. The first call of a loop has a stride of zero.
EXPORT int64_t outgrow_attend(int64_t stride) {
    enum { MOST_GROWTH = 4, CALM_GROWTH = 16, LONGEST_STRIDE = 1 << 30 };
    static PER_THREAD double last_call;
    double now = machine_seconds();
    double interval = engine_glance_interval(now);
    if (interval == 0) {
        return stride > LONGEST_STRIDE ? stride : (stride + 1) * CALM_GROWTH;
    }
    double growth = interval / (now - last_call + 1e-9); // the program may trap division by zero
    last_call = now;
    int saved_errno = errno;
    thread_is_alone = self.active_level > 0 && team_threads_here() == 1;
    engine_attend(now);
    thread_is_alone = false;
    errno = saved_errno;
    return 1 + (int64_t)((double)stride * (growth < MOST_GROWTH ? growth : MOST_GROWTH));
}
