#pragma once

#include "base/job.h"
#include "base/units.h"

// Before any thread sets allocates_shared.
void malloc_init(void);

// Gives private memory from now on to the library that has this function, too.
void malloc_keep_private(const void *function);

// Rank 0's streams lie here while checkpoints are on, so that they can come back at the same addresses. Freeing one
// does nothing.
#define STREAM_ADDRESSES ((struct range){47 * TIB, (47 * TIB) + GIB})
enum { STREAM_SLOT_BYTES = 1024 };

// Unless it is null, the calling thread's next malloc returns this slot.
extern PER_THREAD void *malloc_stream_slot;
