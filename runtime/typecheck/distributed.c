// The host in a distributed program. A rank records the blocks of its own heap, and rank 0, whose heap holds what
// serial code allocates, makes the checks.
#include "base/private_heap.h"
#include "io/checks.h"
#include "io/delegate.h"
#include "memory/arena.h"
#include "memory/shared_heap.h"
#include "typecheck/findings.h"
#include "typecheck/host.h"
#include "typecheck/sarif.h"

#include <stdlib.h>

void *host_allocate(size_t bytes) { return private_zeroed(bytes); }
void host_free(void *address) { private_free(address); }

bool host_owns(uintptr_t address) { return range_holds(arena_heap_of(job.rank, job.ranks), address); }
bool host_separates_blocks(void) { return false; }

void host_consult(void (*check)(void *frame), void *frame, size_t bytes) {
    outgrow_call_on_first_rank(check, frame, (int64_t)bytes);
}

bool host_claims(uint64_t finding) {
    (void)finding;
    return true;
}

void host_abort(void) { checks_abort(); }

void shared_heap_freeing(const void *address) { objects_forget(address); }

static void summarise(void) { findings_summarise(findings_counts()); }

__attribute__((constructor)) static void start(void) {
    sarif_start();
    atexit(summarise);
}
