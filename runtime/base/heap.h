// An allocator over a range of addresses. It never touches the memory that it hands out, so it can manage pages that
// live on other ranks, and no fault can happen while its lock is held. Any thread may call it.
#pragma once

#include "base/units.h"

#include <pthread.h>
#include <stdbool.h>

// Anything larger is a run of whole pages.
#define HEAP_SMALL_LIMIT (64 * KIB)
enum { HEAP_SIZE_CLASSES = 145 };

// A growing array that does not itself depend on an allocator.
struct heap_list {
    void *items;
    size_t count;
    size_t mapped_bytes;
};

struct size_class {
    struct range slab; // not yet handed out
    struct heap_list freed;
};

// A slab that is cut from freed pages holds memory before it is used. One of each size comes to 25 MiB if they are
// long, and to 8 MiB if they are short. Long ones keep more of an array's rows together, and are what checkpoints
// describe.
enum slab_length { LONG_SLABS, SHORT_SLABS };

struct heap {
    pthread_mutex_t lock;
    struct range addresses;
    enum slab_length slab_length;
    uint32_t *page_tags;
    uint16_t *free_counts;              // by a slab's first page; all zeros except while slabs are being reclaimed
    size_t idle_bytes, idle_bytes_left; // in freed small objects: now, and at the least since the last reclaiming
    struct heap_list gaps;              // the free page runs, by address
    struct size_class classes[HEAP_SIZE_CLASSES];
    _Atomic size_t live_bytes;
    _Atomic size_t stale_bytes; // free, but still backed by memory
};

struct allocation {
    void *address; // null if the heap is full
    bool zeroed;
};

void heap_init(struct heap *heap, struct range addresses, enum slab_length slab_length);

// `alignment` is a power of two.
struct allocation heap_allocate(struct heap *heap, size_t size, size_t alignment);

// Zero if no allocation starts at `address`.
size_t heap_usable_size(const struct heap *heap, const void *address);

// How many of `wanted` bytes from `address` on belong to the allocation around it, as rounded up.
size_t heap_room(struct heap *heap, const void *address, size_t wanted);

// False if no allocation starts at `address`.
bool heap_free(struct heap *heap, void *address);

// Whether an allocation of this size would take pages that have no memory behind them yet.
bool heap_would_grow(struct heap *heap, size_t size);

// Withdraws one stale run, or returns an empty range. The caller drops its pages and hands it to heap_return_zeroed.
struct range heap_withdraw_stale(struct heap *heap);
void heap_return_zeroed(struct heap *heap, struct range run);

// The heap's state as a list of these, from which heaps with other bounds can each take their part.
struct heap_fact {
    uint64_t start;
    uint64_t value; // a size or a tag
    uint64_t kind;
};

// Runs come in ascending order.
enum { FACT_USED_RUN, FACT_STALE_RUN, FACT_TAG, FACT_FREE_OBJECT };

// `note` must not use this heap.
void heap_describe(struct heap *heap, void (*note)(void *subject, struct heap_fact fact), void *subject);

// For a heap that has handed out nothing yet.
void heap_learn(struct heap *heap, struct heap_fact fact);
