// Weakens a barrier to an exchange between neighbours.
//
// A barrier must wait for distant ranks only because they might still ask for a page. So a rank whose threads have all
// begun their last loop before it, and hold every page of that loop's may-set, promises to ask for none. It says so by
// entering the barrier's exchange at once, and names the ranks that will get changes from it. The exchange goes on
// while the loop runs. If every rank promised, each then waits only for those that named it. Otherwise a second
// exchange follows, and the promises count for nothing.
#pragma once

#include "base/units.h"
#include "memory/evaluation.h"

// One for each loop, private to the rank, and zero at the start.
struct promise_site {
    _Atomic uint32_t next_try; // an epoch
    uint32_t failures;
};

// A rank's flags in the barrier's first exchange.
enum { SOME_RANK_PROMISED = 2, SOME_RANK_DID_NOT = 4 };

struct last_loop {
    struct promise_site *site;
    footprint_function *may_set;
    const void *captures;
    struct iterations iterations;
    int threads_here;
    struct range serial_frames; // page numbers; the only part of this rank's stacks that may-sets cover
    size_t most_pages;          // that are worth looking at
};

// Between the end of this loop and a barrier, the calling thread will touch only its own stack. Needs no lock.
void promises_offer(const struct last_loop *loop);

// The rest needs the engine's lock.

// Whether this rank has entered the next barrier's exchange.
bool promises_made(void);

// Waits for the other ranks' word, and returns whether they all promised.
bool promises_hold(void);

// At the end of each barrier.
void promises_close(bool held);
