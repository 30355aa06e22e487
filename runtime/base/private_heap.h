// Memory that only this rank can reach: for the runtime, MPI and the C library's own needs. Each process puts it at
// a random address, so a pointer into it faults on another rank instead of reading something else.
#pragma once

#include "base/heap.h"
#include "base/job.h"

// All the places at which some rank's private heap may lie.
#define PRIVATE_ADDRESSES ((struct range){48 * TIB, 112 * TIB})

// Whether malloc serves this thread from the shared heap. True while it runs the program's code.
extern PER_THREAD bool allocates_shared;

struct heap *private_heap(void);

// These stop the job rather than return null.
void *private_allocate(size_t size);
void *private_zeroed(size_t size);

// Accepts null.
void private_free(void *address);

// Freed memory stays resident for the next allocation, up to 16 MiB or this.
void private_heap_keep_at_most(size_t stale_bytes);
