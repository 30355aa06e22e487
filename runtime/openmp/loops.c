// Worksharing loops with a static schedule, and the footprints of all loops.
#include "openmp/loops.h"

#include "openmp/schedule.h"
#include "openmp/team.h"

PER_THREAD struct iterations loop_iterations;

EXPORT void outgrow_loop_begin(int64_t schedule, int64_t first, int64_t last, int64_t chunk, struct share *share) {
    struct iterations own = schedule_static((enum schedule)schedule, first, last, chunk, self.id, self.size);
    bool runs_last = own.chunks > 0 && own.last + ((own.chunks - 1) * own.stride) >= last;
    *share = (struct share){runs_last, own.first, own.last, own.stride};
    loop_iterations = own;
}

// Follows the beginning of a loop if the compiler could tell what it touches.
EXPORT void outgrow_loop_footprint(struct loop_site *site, footprint_function *function, const void *captures) {
    if (job.ranks > 1 && self.size > 1 && loop_iterations.chunks > 0 && !settings.ignore_footprints) {
        footprint_expect((struct footprint){site, function, captures, loop_iterations}, team_threads_here());
    }
}

EXPORT void outgrow_loop_end(void) { footprint_forget(); }
