// Learns which pages a piece of code misses, and fetches them in bulk the next time. This covers what no footprint
// does: indices from tables, calls into other files, and threads that divide the work by hand.
//
// A plan is known by the place in the code and by the loop's footprint or, without one, the first page missed there.
// The first visit reads ahead blindly. From the second on, the plan is fetched, and whatever else is missed comes
// singly and joins it.
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stdint.h>

struct plan_visit {
    uintptr_t place;
    uint64_t footprint; // a digest of it, or zero
    uint64_t key;       // zero until the first miss
    uint32_t pages_to_learn;
};

extern PER_THREAD struct plan_visit plan_visit;

// The calling thread starts a loop or a region, or leaves a barrier.
static inline void plans_arrive_at(const void *place) { plan_visit = (struct plan_visit){.place = (uintptr_t)place}; }

static inline uint64_t plans_digest(uint64_t so_far, uint64_t value) {
    uint64_t mixed = (so_far ^ value) * 0x9e3779b97f4a7c15;
    return mixed ^ (mixed >> 29);
}

// For a page that a thread of the team has faulted on, with the engine's lock. Returns true if it is worth knowing the
// next miss exactly, so that nothing should be read ahead.
bool plans_note_miss(uintptr_t number, bool writing);
