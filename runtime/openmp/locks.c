// OpenMP's locks, pthread mutexes, and the guards of C++'s static variables. A lock's state lies in the program's own
// lock variable, and changes under the token of the atomics. So a rank takes many different locks in one turn.
#include "openmp/synchronise.h"
#include "openmp/team.h"
#include "os/threads.h"
#include "trace/trace.h"

#include <errno.h>
#include <pthread.h>

// Fits omp_nest_lock_t, and is the start of a pthread_mutex_t. All zeros is free. A simple lock has only the owner,
// since old Fortran keeps one in a default integer.
struct lock {
    int32_t owner; // its place in the team, plus one
    int32_t depth;
};

enum lock_kind {
    SIMPLE,
    NESTING,
    NOT_NESTING // but with a depth
};

// Returns the new depth, or zero on failure.
static int try_lock(struct lock *lock, enum lock_kind kind) {
    int32_t me = self.active_id + 1;
    int32_t owner = 0;
    outgrow_atomic_begin();
    bool taken = __atomic_compare_exchange_n(&lock->owner, &owner, me, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    int depth = kind == SIMPLE ? taken : taken || (kind == NESTING && owner == me) ? ++lock->depth : 0;
    (depth > 0 ? outgrow_atomic_end : outgrow_atomic_end_reading)();
    return depth;
}

static void await_lock(struct lock *lock, enum lock_kind kind, uintptr_t site) {
    TRACE(trace_begin_lock(site));
    struct patience patience = {0};
    while (try_lock(lock, kind) == 0) {
        patience_pause(&patience);
    }
    TRACE(trace_got_lock(true));
}

static void unlock(struct lock *lock, enum lock_kind kind) {
    TRACE(trace_leave_critical());
    outgrow_atomic_begin();
    if (kind != SIMPLE && lock->depth > 0) {
        lock->depth--;
    }
    if (kind == SIMPLE || lock->depth == 0) {
        __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
    }
    outgrow_atomic_end();
}

// Fortran passes a lock by reference too, and a hint is not looked at, so only the name differs.
#define ALSO_FOR_FORTRAN(name) EXPORT extern __typeof__(name) name##_ __attribute__((alias(#name)))

EXPORT void omp_init_lock(struct lock *lock) { lock->owner = 0; }
EXPORT void omp_init_nest_lock(struct lock *lock) { *lock = (struct lock){0}; }
EXPORT void omp_destroy_lock(const struct lock *lock) { (void)lock; }
EXPORT void omp_destroy_nest_lock(const struct lock *lock) { (void)lock; }
EXPORT void omp_set_lock(struct lock *lock) { await_lock(lock, SIMPLE, CALL_SITE); }
EXPORT void omp_set_nest_lock(struct lock *lock) { await_lock(lock, NESTING, CALL_SITE); }
EXPORT int omp_test_lock(struct lock *lock) { return try_lock(lock, SIMPLE); }
EXPORT int omp_test_nest_lock(struct lock *lock) { return try_lock(lock, NESTING); }
EXPORT void omp_unset_lock(struct lock *lock) { unlock(lock, SIMPLE); }
EXPORT void omp_unset_nest_lock(struct lock *lock) { unlock(lock, NESTING); }

EXPORT void omp_init_lock_with_hint(struct lock *lock, int hint) {
    (void)hint;
    omp_init_lock(lock);
}

EXPORT void omp_init_nest_lock_with_hint(struct lock *lock, int hint) {
    (void)hint;
    omp_init_nest_lock(lock);
}

ALSO_FOR_FORTRAN(omp_init_lock);
ALSO_FOR_FORTRAN(omp_init_nest_lock);
ALSO_FOR_FORTRAN(omp_init_lock_with_hint);
ALSO_FOR_FORTRAN(omp_init_nest_lock_with_hint);
ALSO_FOR_FORTRAN(omp_destroy_lock);
ALSO_FOR_FORTRAN(omp_destroy_nest_lock);
ALSO_FOR_FORTRAN(omp_set_lock);
ALSO_FOR_FORTRAN(omp_set_nest_lock);
ALSO_FOR_FORTRAN(omp_test_lock);
ALSO_FOR_FORTRAN(omp_test_nest_lock);
ALSO_FOR_FORTRAN(omp_unset_lock);
ALSO_FOR_FORTRAN(omp_unset_nest_lock);

// What the compiler calls for pthread's functions. The low bits of glibc's `__kind` are the mutex's type.
static enum lock_kind kind_of(const pthread_mutex_t *mutex) {
    return (mutex->__data.__kind & 3) == PTHREAD_MUTEX_RECURSIVE ? NESTING : NOT_NESTING;
}

// Every mutex is recursive here, which a correct program cannot tell.
EXPORT int outgrow_mutex_lock(pthread_mutex_t *mutex) {
    await_lock((struct lock *)mutex, NESTING, CALL_SITE);
    return 0;
}

EXPORT int outgrow_mutex_trylock(pthread_mutex_t *mutex) {
    return try_lock((struct lock *)mutex, kind_of(mutex)) > 0 ? 0 : EBUSY;
}

EXPORT int outgrow_mutex_unlock(pthread_mutex_t *mutex) {
    unlock((struct lock *)mutex, NESTING);
    return 0;
}

// A guard's first byte says that the variable is initialised. The second is ours, and says that this is under way.
struct guard {
    _Atomic bool done, busy;
};

EXPORT int outgrow_guard_acquire(struct guard *guard) {
    for (struct patience patience = {0};; patience_pause(&patience)) {
        outgrow_atomic_begin();
        bool mine = !atomic_exchange(&guard->busy, true);
        bool done = guard->done;
        (mine ? outgrow_atomic_end : outgrow_atomic_end_reading)();
        if (done || mine) {
            return !done;
        }
    }
}

static void leave_guard(_Atomic bool *flag, bool value) {
    outgrow_atomic_begin();
    *flag = value;
    outgrow_atomic_end();
}

EXPORT void outgrow_guard_release(struct guard *guard) { leave_guard(&guard->done, true); }
EXPORT void outgrow_guard_abort(struct guard *guard) { leave_guard(&guard->busy, false); }
