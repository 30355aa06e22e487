// What this rank has done so far.
#pragma once

#include <stdint.h>

struct counters {
    _Atomic uint64_t faults;
    uint64_t messages_sent; // under the engine's lock, like bytes_sent
    uint64_t bytes_sent;
    uint64_t weak_barriers;         // at which it waited for its neighbours only
    _Atomic uint64_t overlaps;      // loops whose halos left before their interior ran
    _Atomic double waiting_seconds; // for pages and at barriers
};

extern struct counters counters;
