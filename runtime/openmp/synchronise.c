// single, master, critical, atomic and flush.
#include "openmp/synchronise.h"

#include "memory/arena.h"
#include "memory/coherence.h"
#include "memory/tokens.h"
#include "memory/writes.h"
#include "openmp/accumulation.h"
#include "openmp/team.h"
#include "trace/trace.h"

#include <stdatomic.h>

// `single` always goes to thread 0, which is where the program's files are open.
EXPORT int32_t outgrow_enter_masked(int32_t thread) {
    if (self.id == thread && self.size > 1) {
        thread_role = ROLE_SOLO;
    }
    return self.id == thread;
}

EXPORT int32_t outgrow_enter_single(void) { return outgrow_enter_masked(0); }

EXPORT void outgrow_leave_single(void) {
    if (self.size > 1) {
        thread_role = ROLE_TEAM;
    }
}

EXPORT void outgrow_copyprivate(void *variables, void (*copy)(void *to, void *from), int32_t ran_single) {
    static SHARED void *source;
    if (self.size == 1) {
        return;
    }
    if (ran_single) {
        source = variables;
    }
    team_barrier();
    if (!ran_single) {
        copy(variables, source);
    }
    team_barrier();
}

// Only the address of a critical section's name matters.
EXPORT void outgrow_lock(const void *name) {
    TRACE(trace_begin_lock(CALL_SITE));
    token_acquire((uintptr_t)name);
    TRACE(trace_got_lock(true));
}

EXPORT void outgrow_unlock(const void *name) {
    TRACE(trace_leave_critical());
    token_release((uintptr_t)name, true);
}

// The instruction between these two is still atomic, which is enough for one rank, or for the only running thread.
static bool ranks_compete(void) { return job.ranks > 1 && thread_role != ROLE_SERIAL; }

EXPORT void outgrow_atomic_begin(void) {
    outgrow_settle();
    if (ranks_compete()) {
        TRACE(trace_begin_lock(CALL_SITE));
        token_acquire(ATOMICS);
        TRACE(trace_got_lock(false));
    }
}

EXPORT void outgrow_atomic_end(void) {
    writes_note_unproven();
    if (ranks_compete()) {
        token_release(ATOMICS, true);
    }
}

EXPORT void outgrow_atomic_end_reading(void) {
    if (ranks_compete()) {
        token_release(ATOMICS, false);
    }
}

EXPORT void outgrow_flush(void) {
    if (ranks_compete()) {
        TRACE(trace_begin_lock(CALL_SITE));
        token_flush(ATOMICS);
        TRACE(trace_got_lock(false));
    }
    atomic_thread_fence(memory_order_seq_cst);
}
