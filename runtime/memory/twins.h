// The twins of this rank's TWINNED pages. Needs the engine's lock.
#pragma once

#include "memory/directory.h"

struct twin {
    uintptr_t page;
    char *bytes;
    uint32_t idle; // releases since the page last changed
};

size_t twin_count(void);

// Indices and pointers hold until a twin is made or discarded. Discarding moves only the last twin.
struct twin *twin_at(size_t index);

// Makes a page TWINNED. The caller then lifts its protection.
void twin_make(uintptr_t number);

// Makes a TWINNED page CLEAN, without looking at what changed. The caller sees to its protection.
void twin_discard(uintptr_t number);
