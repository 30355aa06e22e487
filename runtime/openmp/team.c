#include "openmp/team.h"

#include "base/private_heap.h"
#include "memory/arena.h"
#include "memory/budget.h"
#include "memory/coherence.h"
#include "memory/plans.h"
#include "memory/promises.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "net/exchange.h"
#include "openmp/gathering.h"
#include "openmp/threadprivate.h"
#include "os/machine.h"
#include "os/signals.h"
#include "os/threads.h"
#include "trace/counters.h"
#include "trace/trace.h"

#include <alloca.h>
#include <fpu_control.h>
#include <xmmintrin.h>

// A thread that waits for longer than this goes to sleep.
#define SPIN_SECONDS 20e-3
#define CROWDED_SPIN_SECONDS 100e-6

// PARCEL_FORK is this, followed by the arguments.
struct fork_order {
    region_function *body;
    uintptr_t site; // in the program, for the trace
    uint32_t number;
    uint64_t data_bytes;
    struct member first; // thread 0's view
    uint32_t sse_control;
    fpu_control_t x87_control;
};

struct local_thread {
    struct event start;
    struct buffer contribution;
};

PER_THREAD struct member self = {.size = 1, .next_size = 1};
int team_capacity, team_limit;

static int default_size, crowded_above;
static struct local_thread threads[MAX_THREADS_PER_RANK];
static int threads_started = 1;

// The current region. The leader sets these before it starts the others.
static struct buffer order;
static int first_id, threads_here;
static bool gathered; // on rank 0, without the other ranks
static uint32_t barriers;
static struct range serial_frames;
static uintptr_t fork_site; // on rank 0, like the next
static uint32_t forks;

static void (*on_pause)(void);
static atomic_bool pause_wanted;
static bool pausing; // after this barrier

static _Alignas(64) atomic_int arrived;
static struct event barrier_passed;

static PER_THREAD int local_index;
static PER_THREAD int requested_size;
static PER_THREAD bool joined;
static PER_THREAD struct buffer enclosing; // of struct member

static PER_THREAD const struct context *way_back; // of a thread that is running on a stack from a checkpoint

enum { GATHERS = 1, ENDS_REGION = 2, MAY_PAUSE = 4 };

static double spin_seconds(void) { return threads_crowded ? CROWDED_SPIN_SECONDS : SPIN_SECONDS; }

static void await_followers(void) {
    struct patience patience = {0};
    while (arrived < threads_here - 1) {
        if (patience_pause(&patience) > spin_seconds()) {
            thread_sleep(CROWDED_SPIN_SECONDS / 2);
        }
        engine_help();
    }
    arrived = 0;
}

static void post_contributions(void) {
    struct buffer all = {0};
    for (int i = 0; i < threads_here; i++) {
        buffer_append(&all, threads[i].contribution.bytes, threads[i].contribution.size);
        threads[i].contribution.size = 0;
    }
    exchange_post(0, PARCEL_PARTIALS, &all);
}

// With the engine's lock.
static void meet_other_ranks(void) {
    barriers++;
    if (gathered) {
        exchange_clear();
        exchange_run_alone();
    } else {
        double start = machine_seconds();
        coherence_barrier();
        counters.waiting_seconds += machine_seconds() - start;
    }
}

static bool takes_pause(void) { return pause_wanted && atomic_exchange(&pause_wanted, false); }

static void meet_team(unsigned purpose) {
    joined = (purpose & ENDS_REGION) != 0;
    if (gathered) {
        writes_note_unproven();
    }
    writes_hand_in();
    if (local_index > 0) {
        unsigned passed = barrier_passed.count;
        arrived++;
        event_await(&barrier_passed, passed, spin_seconds());
        return;
    }
    await_followers();
    engine_lock();
    if ((purpose & GATHERS) != 0) {
        post_contributions();
    }
    bool may_pause = (purpose & MAY_PAUSE) != 0 && on_pause != NULL && !gathered;
    if (may_pause && !promises_made() && takes_pause()) {
        struct buffer notice = {0};
        BUFFER_PUSH(&notice, uint64_t, 0);
        exchange_post(TO_EVERYONE, PARCEL_PAUSE, &notice);
    }
    meet_other_ranks();
    pausing = may_pause && exchange_next(PARCEL_PAUSE, NULL) != NULL;
    engine_unlock();
    if (threads_here > 1) {
        event_raise(&barrier_passed);
    }
}

static void meet(unsigned purpose) {
    TRACE(trace_begin_barrier());
    meet_team(purpose);
    TRACE(trace_pass_barrier(self.size, (purpose & ENDS_REGION) != 0));
}

static void run_member(void) {
    const struct fork_order *current = BUFFER_ITEMS(&order, struct fork_order);
    self = current->first;
    self.id = self.active_id = first_id + local_index;
    thread_role = ROLE_TEAM;
    threadprivate_use(self.id);
    if (self.id > 0) {
        _mm_setcsr(current->sse_control);
        _FPU_SETCW(current->x87_control);
    }
    joined = false;
    TRACE(trace_enter_region(current->site, current->number, self.size, gathered));
    plans_arrive_at((const void *)current->body);
    current->body(current + 1);
    if (!joined) {
        meet(ENDS_REGION);
    }
    if (way_back != NULL) {
        context_enter(way_back);
    }
}

static void prepare_thread(void) {
    signals_prepare_thread();
    TRACE(trace_start_thread(local_index));
    allocates_shared = true;
}

static void *follow(void *index) {
    local_index = (int)(intptr_t)index;
    prepare_thread();
    for (unsigned regions = 0;; regions++) {
        event_await(&threads[local_index].start, regions, spin_seconds());
        run_member();
    }
    return NULL;
}

static int first_thread_on(int rank, int size) { return (int)((((int64_t)rank * size) + job.ranks - 1) / job.ranks); }

static void start_threads(int size) {
    for (; threads_started < threads_here; threads_started++) {
        struct range stack = arena_open_stack(threads_started);
        if (stack.end == 0) {
            fail("a team of %d threads needs %d on this rank, which has room for %d. Use a smaller team, more ranks, "
                 "or a smaller OMP_STACKSIZE.",
                 size, threads_here, threads_started);
        }
        thread_start(follow, (void *)(intptr_t)threads_started, stack);
    }
}

// Takes part in a barrier, and if that was a fork, in the region. Called with the engine's lock, which it gives up.
static void lead(void) {
    meet_other_ranks();
    const struct parcel *parcel = exchange_next(PARCEL_FORK, NULL);
    engine_unlock();
    if (parcel == NULL) {
        return;
    }
    order.size = 0;
    buffer_append(&order, parcel->contents.next, parcel->contents.left);
    const struct fork_order *current = BUFFER_ITEMS(&order, struct fork_order);
    budget_note_data(current->data_bytes);
    first_id = first_thread_on(job.rank, current->first.size);
    threads_here = gathered ? current->first.size : first_thread_on(job.rank + 1, current->first.size) - first_id;
    threads_crowded = max_size((size_t)threads_here, 1) > (size_t)crowded_above;
    start_threads(current->first.size);
    for (int i = 1; i < threads_here; i++) {
        event_raise(&threads[i].start);
    }
    if (threads_here > 0) {
        run_member();
    }
}

static struct member inner_view(int size) {
    struct member inner = self;
    inner.id = 0;
    inner.size = size;
    inner.level++;
    if (size > 1) {
        inner.active_level = inner.level;
        inner.active_size = size;
    }
    return inner;
}

__attribute__((noinline)) static void fork_team(int size, region_function *body, struct reader arguments, bool gather) {
    threadprivate_provide(size);
    struct buffer parcel = {0};
    TRACE(trace_begin_barrier());
    struct fork_order next = {body, fork_site, ++forks, budget_data(), inner_view(size), _mm_getcsr(), 0};
    _FPU_GETCW(next.x87_control);
    buffer_append(&parcel, &next, sizeof next);
    memcpy(buffer_extend(&parcel, round_up(arguments.left, 8)), arguments.next, arguments.left);
    struct member outer = self;
    if (gather) {
        writes_note_unproven();
    }
    writes_hand_in();
    engine_lock();
    gathered = gather;
    exchange_post(gather ? 0 : TO_EVERYONE, PARCEL_FORK, &parcel);
    lead();
    outer.ordered_iterations = self.ordered_iterations;
    self = outer;
    thread_role = ROLE_SERIAL;
}

// Other ranks will subscribe to the page with the region's shared variables. Keep thread 0's frames off it.
static void fork_below_page(int size, region_function *body, struct reader arguments, bool gather) {
    volatile char *padding = alloca(((uintptr_t)__builtin_frame_address(0) % PAGE_BYTES) + 1);
    *padding = 0;
    uintptr_t first_serial = page_number((uintptr_t)padding) + 1;
    serial_frames = (struct range){first_serial, arena_extent(first_serial).end};
    fork_team(size, body, arguments, gather);
}

static void pause_if_alone(void) {
    if (pause_wanted && thread_role == ROLE_SERIAL && takes_pause()) {
        on_pause();
    }
}

static void enter_region_alone(uintptr_t site) {
    if (self.level == 0) {
        TRACE(trace_enter_alone(site));
    }
    requested_size = 0;
    buffer_append(&enclosing, &self, sizeof self);
    self = inner_view(1);
}

void outgrow_fork(region_function *body, const void *arguments, int64_t size) {
    pause_if_alone();
    int team_size = requested_size > 0 ? requested_size : self.next_size;
    team_size = team_size < team_limit ? team_size : team_limit;
    if (team_size == 1 || self.forks_no_team || thread_role != ROLE_SERIAL) {
        enter_region_alone(CALL_SITE);
        body(arguments);
        outgrow_leave_region_alone();
        return;
    }
    requested_size = 0;
    fork_site = CALL_SITE;
    bool gather = gathering_begin_region((const void *)body, team_size, crowded_above > 1 ? crowded_above : 1);
    fork_below_page(team_size, body, (struct reader){arguments, (size_t)size}, gather);
    gathering_end_region();
}

void team_fork(uintptr_t site, region_function *body, const void *arguments, size_t size) {
    fork_site = site;
    fork_below_page(self.next_size, body, (struct reader){arguments, size}, false);
}

void outgrow_request_threads(int32_t count) { requested_size = count; }

void outgrow_fork_only_if(int32_t condition) { requested_size = condition ? requested_size : 1; }

void outgrow_enter_region_alone(void) { enter_region_alone(CALL_SITE); }

void outgrow_leave_region_alone(void) {
    enclosing.size -= sizeof self;
    memcpy(&self, enclosing.bytes + enclosing.size, sizeof self);
    if (self.level == 0) {
        TRACE(trace_enter_alone(0));
    }
}

void outgrow_barrier(void) {
    if (self.size == 1) {
        pause_if_alone();
        return;
    }
    meet(MAY_PAUSE);
    if (pausing) {
        on_pause();
    }
    plans_arrive_at(__builtin_return_address(0));
}

void outgrow_closing_barrier(void) {
    if (self.size > 1 && !joined) {
        meet(ENDS_REGION);
    }
}

void team_barrier(void) {
    if (self.size > 1) {
        meet(0);
        plans_arrive_at(__builtin_return_address(0));
    }
    writes_note_unproven();
}

struct buffer *team_contribution(void) { return &threads[local_index].contribution; }

void team_gather(bool ends_region) { meet(GATHERS | (ends_region ? ENDS_REGION : 0)); }

void team_on_pause(void (*handler)(void)) { on_pause = handler; }
void team_want_pause(void) { pause_wanted = true; }
bool team_pause_is_wanted(void) { return pause_wanted; }

// What C++ keeps for each thread, by the Itanium ABI.
struct exceptions {
    void *caught;
    unsigned uncaught;
};

// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((weak, visibility("default"))) struct exceptions *__cxa_get_globals(void);

struct thread_state {
    struct member view;
    int requested_size;
    struct exceptions exceptions;
};

// Not inlined, since the caller may hold the addresses of another thread's variables.
__attribute__((noinline)) static void adopt_state(const struct thread_state *state, struct reader outer_views) {
    self = state->view;
    requested_size = state->requested_size;
    if (__cxa_get_globals != NULL) {
        *__cxa_get_globals() = state->exceptions;
    }
    buffer_append(&enclosing, outer_views.next, outer_views.left);
    writes_note_unproven();
}

bool team_capture(void (*meanwhile)(const struct context *context)) {
    struct thread_state state = {self, requested_size,
                                 __cxa_get_globals != NULL ? *__cxa_get_globals() : (struct exceptions){0}};
    size_t size = enclosing.size;
    char outer_views[size + 1];
    memcpy(outer_views, size > 0 ? enclosing.bytes : "", size);
    if (!context_capture(meanwhile)) {
        return false;
    }
    adopt_state(&state, (struct reader){outer_views, size});
    return true;
}

static PER_THREAD const struct context *destination;

static void leave_for_destination(const struct context *here) {
    way_back = self.id > 0 ? here : NULL;
    context_enter(destination);
}

static void enter_own_context(const void *contexts) {
    destination = ((const struct context *const *)contexts)[self.id];
    context_capture(leave_for_destination);
    way_back = NULL;
}

void team_resume(const struct context *const *contexts, int size) {
    if (size > 1) {
        fork_below_page(size, enter_own_context,
                        (struct reader){(const char *)contexts, (size_t)size * sizeof *contexts}, false);
    }
    context_enter(contexts[0]);
}

int team_rank_of(int thread, int size) { return (int)((int64_t)thread * job.ranks / size); }

bool team_may_split_serial_work(void) {
    return thread_role == ROLE_SERIAL && job.ranks > 1 && self.next_size > 1 && requested_size == 0 &&
           !gathering_is_on() && !settings.ignore_footprints;
}

bool team_is_gathered(void) { return gathered; }
struct range team_serial_frames(void) { return serial_frames; }
uint32_t team_barriers(void) { return barriers; }
int team_threads_here(void) { return threads_here; }
int team_local_index(void) { return local_index; }

void team_init(int size, int capacity, int threads_at_once) {
    int64_t allowed = (int64_t)settings.thread_limit_per_rank * job.ranks;
    team_limit = allowed > 0 && allowed < INT_MAX ? (int)allowed : INT_MAX;
    default_size = size < team_limit ? size : team_limit;
    team_capacity = capacity;
    crowded_above = threads_at_once;
    threads_crowded = crowded_above < 1;
}

void team_enter_main(void) {
    prepare_thread();
    thread_role = ROLE_SERIAL;
    writes_note_unproven();
    self.next_size = default_size;
    self.schedule = settings.schedule;
    threadprivate_provide(1);
    threadprivate_use(0);
}

void team_serve(void) {
    prepare_thread();
    for (;;) {
        engine_lock();
        lead();
    }
}
