// What differs between a distributed program (distributed.c) and any other (mpi/process.c).
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zeroed and private to the process. Stops the program rather than return null.
void *host_allocate(size_t bytes);
void host_free(void *address);

// Whether the process will hear when this block is freed.
bool host_owns(uintptr_t address);

// Whether no block can start where another ends.
bool host_separates_blocks(void);

// Runs a check in the process that knows the heap, and brings `frame` back.
void host_consult(void (*check)(void *frame), void *frame, size_t bytes);

// Whether no other rank is known to have reported this.
bool host_claims(uint64_t finding);

void host_abort(void);
