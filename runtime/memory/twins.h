// The twins of this rank's TWINNED pages. Needs the engine's lock.
#pragma once

#include "memory/directory.h"

struct twin {
    uintptr_t page;
    char *bytes;
    uint32_t idle;      // looks since the page last changed
    uint64_t listed_in; // the last call of twins_to_look_at that listed it
};

extern struct buffer twins;

static inline size_t twin_count(void) { return BUFFER_COUNT(&twins, struct twin); }

// Indices and pointers hold until a twin is made or discarded. Discarding moves only the last twin.
static inline struct twin *twin_at(size_t index) { return &BUFFER_ITEMS(&twins, struct twin)[index]; }

// Makes a page TWINNED. The caller then lifts its protection.
void twin_make(uintptr_t number);

// Makes a TWINNED page CLEAN, without looking at what changed. The caller sees to its protection.
void twin_discard(uintptr_t number);

// Lists the twinned pages that a release must look at: those among `written`, a normalised range set of page numbers,
// or all if that is null; and those that are brief or on a stack. The list is valid until the next call.
const struct buffer *twins_to_look_at(const struct buffer *written);
