// Worksharing loops.
#include "base/settings.h"
#include "openmp/schedule.h"
#include "openmp/team.h"

// What the compiled loop reads back.
struct share {
    int64_t runs_last_iteration, first, last, stride;
};

static PER_THREAD struct iterations current;

EXPORT void outgrow_loop_begin(int64_t schedule, int64_t first, int64_t last, int64_t chunk, struct share *share) {
    if (last < first) {
        current = (struct iterations){0};
        *share = (struct share){false, first, last, 1};
        return;
    }
    current = schedule_static((enum schedule)schedule, last - first + 1, chunk, self.id, self.size);
    current.first += first;
    current.last += first;
    current.limit += first;
    bool runs_last = current.chunks > 0 && current.last + ((current.chunks - 1) * current.stride) >= last;
    *share = (struct share){runs_last, current.first, current.last, current.stride};
}

// Follows outgrow_loop_begin if the compiler could tell what the loop touches.
EXPORT void outgrow_loop_footprint(struct loop_site *site, footprint_function *function, const void *captures) {
    if (job.ranks > 1 && self.size > 1 && current.chunks > 0 && !settings.ignore_footprints) {
        footprint_expect((struct footprint){site, function, captures, current}, team_threads_here());
    }
}

EXPORT void outgrow_loop_end(void) { footprint_forget(); }
