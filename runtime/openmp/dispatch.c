// Loops that ask for one chunk at a time: dynamic, guided and runtime schedules, and ordered loops.
//
// Under a dynamic schedule each thread starts with the block of iterations that a static one would give it, since that
// is where its data lies. When it runs out, it takes half of what another thread of its rank has left.
#include "memory/arena.h"
#include "memory/plans.h"
#include "openmp/loop_trace.h"
#include "openmp/loops.h"
#include "openmp/schedule.h"
#include "openmp/synchronise.h"
#include "openmp/team.h"
#include "os/threads.h"

// The chunks that a thread has yet to start.
struct queue {
    _Alignas(64) atomic_flag busy;
    uint64_t loop; // the same for all threads in one loop
    struct iterations left;
};

struct dispatch {
    bool ordered, may_take_from_others;
    uint32_t epoch, loops_in_epoch;
    int64_t first, last;
    int64_t turns_before; // the ordered iterations of earlier loops
    struct share current;
    bool in_chunk, has_turn;
};

static struct queue queues[MAX_THREADS_PER_RANK];
static PER_THREAD struct dispatch own;
// A team of one gets all iterations at once, and leaves the state of an enclosing loop alone.
static PER_THREAD struct share whole;

// How many iterations of ordered loops are done.
static SHARED _Atomic int64_t turn;

static struct queue *lock_queue(int index) {
    struct patience patience = {0};
    while (atomic_flag_test_and_set_explicit(&queues[index].busy, memory_order_acquire)) {
        patience_pause(&patience);
    }
    return &queues[index];
}

static void unlock_queue(struct queue *queue) { atomic_flag_clear_explicit(&queue->busy, memory_order_release); }

static uint64_t current_loop(void) { return (uint64_t)own.epoch << 32 | own.loops_in_epoch; }

static void fill_own_queue(struct iterations chunks) {
    struct queue *queue = lock_queue(team_local_index());
    queue->loop = current_loop();
    queue->left = chunks;
    unlock_queue(queue);
}

// Whole chunks, so that one thread runs each, as the program may assume.
static struct iterations block_of_chunks(int64_t first, int64_t last, int64_t chunk) {
    int64_t last_chunk = last < first ? -1 : (last - first) / chunk;
    struct iterations numbers = schedule_static(SCHEDULE_BLOCKS, 0, last_chunk, 1, self.id, self.size);
    int64_t count = numbers.last - numbers.first + 1;
    int64_t start = first + (numbers.first * chunk);
    loop_iterations = (struct iterations){start, start + (count * chunk) - 1, 1, count > 0, last};
    return own.may_take_from_others ? (struct iterations){start, start + chunk - 1, chunk, count, last}
                                    : loop_iterations;
}

EXPORT void outgrow_dispatch_begin(int64_t schedule, int64_t first, int64_t last, int64_t chunk) {
    loops_note_begun();
    TRACE(loop_trace_begin(CALL_SITE));
    if (self.size == 1) {
        whole = (struct share){first <= last, first, last, 1};
        loop_iterations = (struct iterations){first, last, 1, first <= last, last};
        return;
    }
    plans_arrive_at(__builtin_return_address(0));
    int64_t kind = schedule & ~SCHEDULE_NONMONOTONIC;
    bool ordered = kind > SCHEDULE_ORDERED + SCHEDULE_ORDERED;
    kind -= ordered ? SCHEDULE_ORDERED : 0;
    bool monotonic = (schedule & SCHEDULE_NONMONOTONIC) == 0;
    if (kind == SCHEDULE_RUNTIME || kind == SCHEDULE_SIMD_RUNTIME) {
        monotonic |= self.schedule.monotonic;
        chunk = self.schedule.chunk;
        bool fixed = self.schedule.kind <= KIND_STATIC;
        kind = !fixed ? SCHEDULE_DYNAMIC : chunk > 0 ? SCHEDULE_CHUNKED : SCHEDULE_BLOCKS;
    }
    chunk = chunk < 1 || last < first ? 1 : chunk > last - first ? last - first + 1 : chunk;
    bool dynamic = kind != SCHEDULE_CHUNKED && kind != SCHEDULE_BLOCKS && !ordered;
    own = (struct dispatch){.ordered = ordered,
                            .may_take_from_others = dynamic && !monotonic && team_threads_here() > 1,
                            .epoch = team_barriers(),
                            .loops_in_epoch = own.epoch == team_barriers() ? own.loops_in_epoch + 1 : 0,
                            .first = first,
                            .last = last,
                            .turns_before = self.ordered_iterations};
    self.ordered_iterations += ordered && first <= last ? last - first + 1 : 0;
    loop_may_grow = own.may_take_from_others;
    if (dynamic) {
        fill_own_queue(block_of_chunks(first, last, chunk));
    } else {
        enum schedule division = kind == SCHEDULE_BLOCKS ? SCHEDULE_BLOCKS : SCHEDULE_CHUNKED;
        loop_iterations = schedule_static(division, first, last, chunk, self.id, self.size);
        fill_own_queue(loop_iterations);
    }
}

static void skip_chunks(struct iterations *chunks, int64_t count) {
    chunks->first += count * chunks->stride;
    chunks->last += count * chunks->stride;
    chunks->chunks -= count;
}

static bool take_from_others(void) {
    for (int step = 1; step < team_threads_here(); step++) {
        struct queue *other = lock_queue((team_local_index() + step) % team_threads_here());
        struct iterations taken = other->left;
        int64_t count = other->loop == current_loop() ? (taken.chunks + 1) / 2 : 0;
        other->left.chunks -= count;
        unlock_queue(other);
        if (count > 0) {
            skip_chunks(&taken, taken.chunks - count);
            fill_own_queue(taken);
            return true;
        }
    }
    return false;
}

static bool take_own_chunk(void) {
    struct queue *queue = lock_queue(team_local_index());
    bool found = queue->left.chunks > 0;
    if (found) {
        bool final = queue->left.last >= own.last;
        own.current = (struct share){final, queue->left.first, final ? own.last : queue->left.last, 1};
        skip_chunks(&queue->left, 1);
    }
    unlock_queue(queue);
    return found;
}

// The turn passes from chunk to chunk, which orders their iterations too.
EXPORT void outgrow_await_turn(void) {
    if (self.size == 1 || !own.ordered || !own.in_chunk || own.has_turn) {
        return;
    }
    TRACE(trace_begin_lock(CALL_SITE));
    struct patience patience = {0};
    for (outgrow_flush(); turn != own.turns_before + (own.current.first - own.first); outgrow_flush()) {
        patience_pause(&patience);
    }
    outgrow_flush();
    TRACE(trace_got_lock(false));
    own.has_turn = true;
}

static void pass_turn(void) {
    outgrow_await_turn();
    outgrow_atomic_begin();
    turn = own.turns_before + (own.current.last - own.first) + 1;
    outgrow_atomic_end();
    own.has_turn = false;
}

EXPORT int32_t outgrow_dispatch_next(struct share *share) {
    if (self.size == 1) {
        bool any = whole.runs_last_iteration;
        *share = any ? whole : *share;
        whole.runs_last_iteration = false;
        return any;
    }
    if (own.ordered && own.in_chunk) {
        pass_turn();
    }
    // Whoever ran the last iteration must keep its values for lastprivate.
    own.in_chunk = take_own_chunk();
    while (!own.in_chunk && own.may_take_from_others && !own.current.runs_last_iteration && take_from_others()) {
        own.in_chunk = take_own_chunk();
    }
    *share = own.current;
    return own.in_chunk;
}
