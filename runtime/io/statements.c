// A Fortran I/O statement is several calls, each made on rank 0, with the unit locked from the first to the last.
// So is what C does between flockfile and funlockfile. Statements take turns across the job, so that their calls do not
// mix.
#include "io/statements.h"

#include "io/delegate.h"
#include "memory/coherence.h"
#include "memory/tokens.h"

// A function in an output list may do I/O of its own.
static PER_THREAD int depth;
static const char statement_lock;

static bool needs_turn(void) { return depth == 0 && thread_role != ROLE_SERIAL && !thread_is_delegate; }

bool statement_is_open(void) { return depth > 0; }

EXPORT void outgrow_statement_begin(void) {
    if (needs_turn()) {
        token_acquire((uintptr_t)&statement_lock);
    }
    depth++;
}

EXPORT void outgrow_statement_end(void) {
    depth--;
    if (needs_turn()) {
        token_release((uintptr_t)&statement_lock, true);
    }
}

EXPORT void outgrow_flockfile(const void *stream) {
    (void)stream;
    outgrow_statement_begin();
}

EXPORT void outgrow_funlockfile(const void *stream) {
    (void)stream;
    outgrow_statement_end();
}
