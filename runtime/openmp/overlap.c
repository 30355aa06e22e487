// Hides communication behind a loop whose may-set is known. The barrier after it may be weakened (memory/promises.h).
// And the loop may run in three pieces: its end, its beginning, and while their changes travel, the rest.
#include "memory/conflicts.h"
#include "memory/promises.h"
#include "memory/range_set.h"
#include "memory/twins.h"
#include "memory/updates.h"
#include "net/engine.h"
#include "openmp/loops.h"
#include "openmp/schedule.h"
#include "openmp/team.h"
#include "os/machine.h"
#include "trace/counters.h"

// Sending early wakes the receiver's helper thread, so it pays only where barriers take much longer than that.
#define WORTHWHILE_WAIT_SECONDS 300e-6
#define WORTHWHILE_SHARE_OF_TIME 0.03
enum { SLOW_RUNS_IN_A_ROW = 3, GIVEN_UP, FEWEST_HALO_PAGES = 2, EDGES_IN_A_LOOP = 16 };
// A may-set that follows a table takes a step for each entry, and so can cost more than the loop itself.
enum { MOST_STEPS = 1 << 16 };
// Up to three ranks, everyone is a neighbour. Checking many pages costs more than a barrier's rounds.
enum { FEWEST_RANKS_TO_PROMISE = 4, MOST_PAGES_TO_PROMISE = 2048 };

// One for each loop, private to the rank, and zero at the start.
struct overlap_site {
    struct promise_site promise;
    double last_start;
    float waited_by_then;
    _Atomic uint32_t slow_runs;
};

_Static_assert(sizeof(struct overlap_site) <= 3 * sizeof(uint64_t), "the compiler reserves three words");

// What the compiler has found.
enum { LEADS_TO_BARRIER = 1, RUNS_IN_PIECES = 2 };

static PER_THREAD struct iterations beginning, interior;
static PER_THREAD int pieces_left;
static PER_THREAD struct buffer edge_pages;
static PER_THREAD size_t steps_taken;

static bool waits_long(struct overlap_site *site) {
    if (team_local_index() == 0 && site->slow_runs < SLOW_RUNS_IN_A_ROW) {
        double now = machine_seconds();
        double waited = counters.waiting_seconds - site->waited_by_then;
        bool slow = waited > WORTHWHILE_WAIT_SECONDS && waited > WORTHWHILE_SHARE_OF_TIME * (now - site->last_start);
        site->slow_runs = slow ? site->slow_runs + 1 : 0;
        site->last_start = now;
        site->waited_by_then = (float)counters.waiting_seconds;
    }
    return site->slow_runs == SLOW_RUNS_IN_A_ROW;
}

static struct iterations piece(int64_t first, int64_t last) { return (struct iterations){first, last, 1, 1, last}; }

static void add_edge_pages(footprint_function *may_set, const void *captures, struct iterations edge) {
    struct evaluation evaluation = {0};
    evaluate(may_set, captures, edge, &evaluation);
    steps_taken += evaluation.steps;
    struct buffer written = evaluation_writes(&evaluation);
    buffer_append(&edge_pages, written.bytes, written.size);
    buffer_free(&written);
    evaluation_free(&evaluation);
}

static bool edges_have_halo(void) {
    size_t count = 0;
    engine_lock();
    for (const struct twin *twin = twin_at(0); twin < twin_at(twin_count()); twin++) {
        count += range_set_meets(&edge_pages, (struct range){twin->page, twin->page + 1});
    }
    engine_unlock();
    return count >= FEWEST_HALO_PAGES;
}

static bool may_swap(footprint_function *may_set, const void *captures, const struct iterations parts[2]) {
    struct conflict_check check = {0};
    for (int part = 0; part < 2; part++) {
        struct evaluation evaluation = {0};
        evaluate(may_set, captures, parts[part], &evaluation);
        steps_taken += evaluation.steps;
        conflicts_add_part(&check, part, &evaluation);
        evaluation_free(&evaluation);
    }
    return conflicts_absent(&check);
}

static void run_end_first(footprint_function *may_set, const void *captures, struct share *share) {
    int64_t edge = ((share->last - share->first) / EDGES_IN_A_LOOP) + 1;
    struct iterations end = piece(share->last - edge + 1, share->last);
    beginning = piece(share->first, share->first + edge - 1);
    interior = piece(beginning.last + 1, end.first - 1);
    if (interior.first > interior.last) {
        return;
    }
    edge_pages.size = 0;
    add_edge_pages(may_set, captures, beginning);
    add_edge_pages(may_set, captures, end);
    range_set_to_pages(&edge_pages);
    if (edges_have_halo() &&
        may_swap(may_set, captures, (struct iterations[]){piece(beginning.first, interior.last), end})) {
        share->first = end.first;
        pieces_left = 2;
    }
}

// Follows the beginning of a loop with one block of iterations for each thread.
EXPORT void outgrow_loop_may_set(struct overlap_site *site, footprint_function *may_set, const void *captures,
                                 int64_t findings, struct share *share) {
    if (settings.overlap == OVERLAP_NEVER || self.size == 1 || team_is_gathered()) {
        return;
    }
    bool always = settings.overlap == OVERLAP_ALWAYS;
    if ((findings & RUNS_IN_PIECES) != 0 && loop_iterations.chunks > 0 && (always || waits_long(site))) {
        steps_taken = 0;
        run_end_first(may_set, captures, share);
        if (!always && steps_taken > MOST_STEPS) {
            site->slow_runs = GIVEN_UP;
        }
    }
    if ((findings & LEADS_TO_BARRIER) != 0 && !team_pause_is_wanted() &&
        (always || job.ranks >= FEWEST_RANKS_TO_PROMISE)) {
        promises_offer(&(struct last_loop){&site->promise, may_set, captures, loop_iterations, team_threads_here(),
                                           team_serial_frames(), always ? SIZE_MAX : MOST_PAGES_TO_PROMISE});
    }
}

// Returns whether the loop must run again, with a new share.
EXPORT int64_t outgrow_loop_next_piece(struct share *share) {
    if (pieces_left == 0) {
        return false;
    }
    struct iterations next = --pieces_left > 0 ? beginning : interior;
    share->first = next.first;
    share->last = next.last;
    if (pieces_left == 0) {
        engine_lock();
        updates_send_early(&edge_pages);
        engine_unlock();
        counters.overlaps++;
    }
    return true;
}
