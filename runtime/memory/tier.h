// Arrays that may be larger than memory. A rank that has no room moves the oldest of their pages to a scratch file of
// its own. It stays their home; they are ABSENT and STORED, and come back whenever it would otherwise supply zeros.
// Needs the engine's lock.
#pragma once

#include "memory/arena.h"

static inline bool tier_holds(uintptr_t number) { return range_holds(TIER_ADDRESSES, number * PAGE_BYTES); }

// Before the first such array is used. Returns an error number, or zero.
int tier_open(const char *directory);

// Called when a page has come to be at home.
void tier_admit(uintptr_t number);

// Stores pages until the rank is within its budget, or has no more that it could store.
void tier_make_room(void);

// How often it has done so.
size_t tier_evictions(void);

// What pages at home in one block hold, valid until the next call. Null unless some of them are stored.
const char *tier_contents(struct range numbers);
