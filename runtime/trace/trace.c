#include "trace/trace.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "net/transport.h"
#include "trace/allocations.h"
#include "trace/stacks.h"

#include <errno.h>
#include <time.h>

// Uses of one lock that follow each other make one record, for up to this long.
enum { LOCK_RECORD_NS = 200000, LOOP_TABLE_BITS = 12, MOST_PROBES = 64 };
enum { FLOPS, LOADS, STORES, BYTES, WORK_COUNTS };

struct loop_visits {
    uintptr_t site;
    uint32_t count;
};

// Code that was compiled with --profile adds to these.
EXPORT PER_THREAD uint64_t outgrow_work[WORK_COUNTS];

static _Atomic uintptr_t latest_lock;

static PER_THREAD bool is_main_thread;
static PER_THREAD uintptr_t region_site, latest_loop, outside_critical, wanted_lock;
static PER_THREAD uint64_t meeting; // the region's number, and below it the barrier's
static PER_THREAD struct loop_visits *visits;
static PER_THREAD struct record lock_uses;
static PER_THREAD uint64_t lock_uses_start, held_since;
static PER_THREAD int criticals;

void trace_open(void) {
    if (settings.trace_directory[0] == '\0') {
        return;
    }
    uint64_t run = recorder_now() ^ (uint64_t)time(NULL) << 32;
    transport_broadcast(&run, sizeof run);
    stacks_init();
    if (!recorder_open((struct trace_options){settings.trace_directory, settings.trace_bytes, TRACE_OF_OUTGROW,
                                              job.rank, job.ranks, run})) {
        fail("cannot write a trace in OUTGROW_TRACE=%s: %s. Name a directory that every node may write to.",
             settings.trace_directory, strerror(errno));
    }
    transport_minimum(0);
    recorder_start_clock();
}

void trace_settle_locks(void) {
    if (lock_uses.count > 0) {
        recorder_write(lock_uses);
        lock_uses.count = 0;
    }
}

static void settle(void) {
    criticals = 0; // a lock that is held across loops is no place
    trace_settle_locks();
    if ((outgrow_work[FLOPS] | outgrow_work[BYTES]) != 0) {
        uint64_t now = recorder_now();
        const uint64_t *work = outgrow_work;
        recorder_write((struct record){now, activity_place, work[FLOPS], work[BYTES], .kind = RECORD_WORK});
        recorder_write((struct record){now, activity_place, work[LOADS], work[STORES], .kind = RECORD_ACCESSES});
        memset(outgrow_work, 0, sizeof outgrow_work);
    }
}

void trace_close(void) {
    if (job.rank == 0 && visits != NULL) {
        settle();
        activity_finish_thread();
    }
    recorder_close();
}

void trace_start_thread(int index) {
    visits = private_zeroed(sizeof *visits << LOOP_TABLE_BITS);
    is_main_thread = job.rank == 0 && index == 0;
    activity_start_thread(index, settings.counters);
    if (!is_main_thread) {
        activity_begin_wait();
    }
}

void trace_enter_region(uintptr_t site, uint32_t number, int size, bool gathered) {
    meeting = (uint64_t)number << 32;
    activity_place = region_site = site;
    latest_loop = 0;
    struct record fork = {.site = site,
                          .second = meeting,
                          .count = (uint32_t)size,
                          .detail = gathered ? IS_GATHERED : 0,
                          .kind = RECORD_FORK};
    if (activity_end_wait(&fork)) {
        recorder_write(fork);
    }
}

void trace_begin_barrier(void) {
    settle();
    activity_begin_wait();
}

void trace_pass_barrier(int size, bool closing) {
    struct record barrier = {.site = trace_writing_place(),
                             .second = ++meeting,
                             .count = (uint32_t)size,
                             .detail = closing ? IS_CLOSING : 0,
                             .kind = RECORD_BARRIER};
    if (activity_end_wait(&barrier)) {
        recorder_write(barrier);
        activity_note_progress(barrier.time);
    }
    region_site = closing ? 0 : region_site;
    activity_place = region_site;
    latest_loop = 0;
    if (closing && !is_main_thread) {
        activity_begin_wait();
    }
}

static uint32_t count_visit(uintptr_t site) {
    size_t first = site * 0x9e3779b97f4a7c15 >> (64 - LOOP_TABLE_BITS);
    for (size_t probe = 0; visits != NULL && probe < MOST_PROBES; probe++) {
        struct loop_visits *entry = &visits[(first + probe) % (1 << LOOP_TABLE_BITS)];
        if (entry->site == site || entry->site == 0) {
            entry->site = site;
            return entry->count++;
        }
    }
    return UINT32_MAX;
}

uint32_t trace_begin_loop(uintptr_t site) {
    settle();
    uint32_t visit = count_visit(site);
    activity_place = latest_loop = site;
    recorder_write((struct record){recorder_now(), site, .count = visit, .kind = RECORD_LOOP});
    return visit;
}

void trace_end_loop(void) {
    settle();
    activity_place = region_site;
    latest_loop = region_site == 0 ? 0 : latest_loop;
    recorder_write((struct record){recorder_now(), region_site, .kind = RECORD_LOOP_END});
}

void trace_enter_alone(uintptr_t site) {
    region_site = site;
    trace_end_loop();
}

void trace_begin_lock(uintptr_t site) {
    if (activity_begin_wait()) {
        latest_lock = wanted_lock = site;
    }
}

void trace_got_lock(bool critical) {
    struct record wait = {0};
    if (!activity_end_wait(&wait)) {
        return;
    }
    if (lock_uses.site != wanted_lock || wait.time - lock_uses_start > LOCK_RECORD_NS) {
        trace_settle_locks();
    }
    if (lock_uses.count++ == 0) {
        lock_uses = (struct record){.site = wanted_lock, .count = 1, .kind = RECORD_LOCK};
        lock_uses_start = wait.time;
    }
    lock_uses.time = wait.time;
    lock_uses.first += wait.first;
    if (critical && criticals++ == 0) {
        outside_critical = activity_place;
        activity_place = wanted_lock;
        held_since = wait.time;
    }
}

void trace_leave_critical(void) {
    bool outermost = criticals == 1;
    criticals -= criticals > 0;
    if (!outermost) {
        return;
    }
    if (lock_uses.count == 0) { // a fault in the section has settled it
        lock_uses = (struct record){.site = activity_place, .kind = RECORD_LOCK};
    }
    lock_uses.time = recorder_now();
    lock_uses.second += lock_uses.time - held_since;
    if (lock_uses.count == 0) {
        recorder_write(lock_uses);
    }
    activity_place = outside_critical;
}

void trace_begin_file_wait(void) {
    trace_settle_locks();
    activity_begin_wait();
}

void trace_end_file_wait(void) {
    struct record wait = {.site = activity_place, .kind = RECORD_FILE_WAIT};
    if (activity_end_wait(&wait)) {
        stacks_write(wait, 0);
    }
}

uintptr_t trace_writing_place(void) { return latest_loop != 0 ? latest_loop : activity_place; }
uintptr_t trace_latest_lock(void) { return latest_lock; }

// Code that was compiled with --profile calls it before a fork, for each local variable that the region shares.
EXPORT void outgrow_name_local(const void *address, uint64_t bytes, const char *name) {
    TRACE(allocations_name(address, bytes, name));
}
