// What this rank's threads may have written since the last barrier, so that it need not look at every twin.
//
// A loop whose writes the compiler could prove reports them as it starts. All other code sets a flag before it writes,
// and so does the runtime. Stacks are left out: their twins are always looked at.
#pragma once

#include "memory/evaluation.h"

// Set by compiled code. The second says that a function has returned to a caller which may not set the first.
EXPORT extern PER_THREAD bool outgrow_wrote_unproven, outgrow_returned_unproven;

static inline void writes_note_unproven(void) { outgrow_wrote_unproven = true; }

// One for each loop, private to the rank, and zero at the start.
struct write_site {
    _Atomic uint32_t steps; // that its last evaluation took
};

// These three need no lock.
void writes_expect(struct write_site *site, footprint_function *function, const void *captures,
                   struct iterations iterations);
// A normalised range set of addresses, or null if the calling thread may have written anything.
const struct buffer *writes_of_thread(void);
// Each thread calls it on its way into a barrier.
void writes_hand_in(void);

// Parts of the barrier. The first returns a normalised range set of page numbers, or null if anything may be written.
const struct buffer *writes_known(void);
void writes_forget(void);
