// Keeps the shared addresses coherent across ranks, under release consistency.
//
// Each page has one home, which holds its master copy. On each rank a page is in one of five states:
//
//   ABSENT     Any access faults. If this rank is the home, nobody has touched the page yet and it counts as zeros,
//              unless it is stored in a file (tier.h).
//   EXCLUSIVE  At home, writable, and no rank subscribes to it. Nearly all pages are like this, and cost nothing.
//   BORROWED   A read-only copy. The next acquire drops it, or, if it is lasting, a notice from its next writer.
//   CLEAN      Read-only, so that a write is noticed. Either a subscribed copy, or at home with subscribers or
//              lasting copies.
//   TWINNED    As CLEAN, but writable. A private twin holds its contents as of the last release.
//
// A release compares each twinned page with its twin, and sends the changed bytes to the home and the subscribers.
// Pages stay twinned while they keep changing, so the steady state of a stencil has no fault and no request.
//
// Invariants:
//   1. A page moves to a new home only while nobody subscribes to it. So a subscriber always knows the true home,
//      and an update never has to be redirected.
//   2. Any other rank knows some rank that was home later than it was itself. Following such hints ends at the home.
//   3. A rank counts as home only by default, or on receiving the page. A hint never makes it so.
//   4. A twinned page is served from its twin. Otherwise a value that is set and then reset would reach a new
//      subscriber, and its reset would not.
//   5. An update writes only the changed bytes, to page and twin, so that it cannot undo another writer's work.
//   6. A rank runs one operation that waits (a fetch, a release, a spill) at a time.
//   7. Changes posted to a barrier count only once it completes. Until then, the rank keeps its subscriptions.
//   8. Stack pages never move, and are never protected at home: the kernel writes to them without faulting.
//
//   fault.c, footprint.c, plans.c  decide what to ask for     fetch.c    asks; ABSENT -> any other state
//   home.c, cargo.c                answer, and give away      updates.c  sends and applies changes; CLEAN <-> TWINNED
//   cache.c, readers.c             drop copies                writes.c   knows which twins may have changed
//   spill.c                        moves pages to ranks with room     promises.c  spares a barrier its rounds
#pragma once

#include "base/job.h"

#include <stdbool.h>

enum role {
    ROLE_TEAM,  // one of a team that divides the work: where it touches pages is where they belong
    ROLE_SOLO,  // within a team, but working for all, as in `single`
    ROLE_SERIAL // the only thread of the whole job that is running
};

extern PER_THREAD enum role thread_role;

// Set while the calling thread is in the runtime and no other thread of the team runs on this rank.
extern PER_THREAD bool thread_is_alone;

// These need the engine's lock.

// Whether the program cannot be writing on this rank just now.
bool coherence_is_alone(void);

// Returns when this rank's writes have reached every home and subscriber.
void coherence_release(void);

// Makes released writes visible here.
void coherence_acquire(void);

// Says that a thread outside the team is writing shared memory. Its own release must deliver its writes, so a barrier
// may not hold any of them back meanwhile.
void coherence_note_outsider(bool running);

// A release and an acquire on all ranks at once. One thread of each calls it, while the others of the team wait.
// Parcels posted before it can be read after it, until the next barrier.
void coherence_barrier(void);
