// The shared addresses, which are the same on every rank:
//
//   in the executable   the program's global variables; likewise in its own shared libraries
//    1 TiB              threadprivate data, a slot for each thread of the team
//    4 TiB              stacks, an area for each rank
//   16 TiB              rank 0's heap
//   28 TiB              the heaps of the other ranks
//   40 TiB              arrays from outgrow_allocate
//   43 TiB              those that are backed by a file
#pragma once

#include "base/job.h"
#include "base/units.h"

#include <stdbool.h>

#define THREADPRIVATE_ADDRESSES ((struct range){TIB, 2 * TIB})
#define STACK_ADDRESSES ((struct range){4 * TIB, 16 * TIB})
#define ADDRESS_LIMIT (128 * TIB)
#define HEAP_ADDRESSES ((struct range){16 * TIB, 40 * TIB})

#define NAMED_ADDRESSES ((struct range){40 * TIB, 43 * TIB})
#define TIER_ADDRESSES ((struct range){43 * TIB, 47 * TIB})

// Makes one of the runtime's variables shared, like the program's. It must start as zeros.
#define SHARED __attribute__((section(".bss.outgrow.shared")))

static inline uintptr_t page_number(uintptr_t address) { return address / PAGE_BYTES; }
static inline char *page_bytes(uintptr_t number) { return (char *)(number * PAGE_BYTES); }

static inline struct range page_addresses(struct range numbers) {
    return (struct range){numbers.start * PAGE_BYTES, numbers.end * PAGE_BYTES};
}

static inline bool page_is_stack(uintptr_t number) { return range_holds(STACK_ADDRESSES, number * PAGE_BYTES); }

// Reserves the addresses, before MPI can put something there.
void arena_reserve(void);

// Empties all pages that are not on this rank's stacks. The global variables are among them. Stacks are made within
// `stack_zone`.
void arena_open(struct range stack_zone, size_t main_stack_bytes, size_t thread_stack_bytes);

// On every rank, right after that: gives a rank a stack from a checkpoint, which lies outside the zone and above
// those before it.
void arena_adopt_stack(struct range stack, int rank);

size_t arena_global_bytes(void);

struct range arena_heap_of(int rank, int ranks);

// Makes the stack for this rank's thread `index` usable and returns it. Empty if there is no room for that many.
struct range arena_open_stack(int index);

// The pages around `number` that the program may use: one stack, or all of an area. Empty outside the arena.
struct range arena_extent(uintptr_t number);

// The home of a page that has never moved. All pages of a block have the same.
int arena_first_home(uintptr_t number);

static inline bool page_is_own_stack(uintptr_t number) {
    return page_is_stack(number) && arena_first_home(number) == job.rank;
}

// Whether an access here might fault, so that the kernel cannot be trusted with the address.
static inline bool arena_may_fault(const void *address) {
    uintptr_t number = page_number((uintptr_t)address);
    return arena_extent(number).end != 0 && !page_is_own_stack(number);
}
