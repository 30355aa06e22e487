// The program's heap. Each rank allocates from addresses of its own, and any rank may use or free the result.
//
// Freed pages stay where they are, for the next array. They are
// purged from all ranks, at a barrier, when the heap would otherwise grow beside them.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stddef.h>

// May have other ranks fill their parts, and returns how many bytes it has left undone: all or none.
typedef size_t fill_function(char *to, long value, size_t size);

void shared_heap_init(fill_function *fill);

// After this, freeing does nothing.
void shared_heap_close(void);

// These take the engine's lock when they need it. Null if the addresses run out.
void *shared_allocate(size_t size, size_t alignment, bool zeroed);
size_t shared_usable_size(void *address);
void shared_free(void *address);

// Called on the rank whose heap it is, if a layer above defines it.
__attribute__((weak)) void shared_heap_freeing(const void *address);

// How many of `wanted` bytes from `address` on may be used, as far as this rank can tell.
size_t shared_room(const void *address, size_t wanted);

// On rank 0: counts an array outside the heap as the program's data.
void shared_heap_count_named(size_t bytes);

// For checkpoints, as lists of struct heap_fact. A rank learns what lies in its own heap, from the lowest up.
struct buffer shared_heap_describe(void);
void shared_heap_learn(struct reader facts);

// Parts of the barrier.
void shared_heap_post_purge(void);
void shared_heap_apply_purges(void);
