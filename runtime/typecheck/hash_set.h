// A set of hashes that needs no lock.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { HASH_SET_SLOTS = 4096 };

// Starts as zeros. Threads may share one, and so may processes.
struct hash_set {
    _Atomic uint64_t slots[HASH_SET_SLOTS];
};

// Returns whether the hash is new. Nothing is new to a full set.
static inline bool hash_set_add(struct hash_set *set, uint64_t hash) {
    for (uint64_t i = 0; i < HASH_SET_SLOTS; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&set->slots[((hash >> 1) + i) % HASH_SET_SLOTS], &found, hash | 1) ||
            found == (hash | 1)) {
            return found == 0;
        }
    }
    return false;
}
