#include "memory/arena.h"

#include "base/buffer.h"
#include "base/job.h"
#include "os/images.h"
#include "os/mapping.h"
#include "os/pages.h"

#include <stdlib.h>

// Lies below each stack. Wide, because a frame with an array can step far.
#define GUARD_BYTES (16 * MIB)

struct adopted_stack {
    struct range addresses;
    int rank;
};

static struct range zone;
static struct buffer adopted;   // by address
static size_t stack_area_bytes; // of one rank
static size_t main_slot_bytes;  // a guard and a stack
static size_t thread_slot_bytes;

size_t arena_global_bytes(void) {
    size_t bytes = 0;
    for (size_t i = 0; i < image_count; i++) {
        bytes += range_length(images[i].globals);
    }
    return bytes;
}

void arena_reserve(void) { mapping_claim((struct range){THREADPRIVATE_ADDRESSES.start, TIER_ADDRESSES.end}, false); }

static struct range stack_area_of(int rank) {
    uintptr_t start = zone.start + ((size_t)rank * stack_area_bytes);
    return (struct range){start, start + stack_area_bytes};
}

static size_t slot_bytes(size_t stack_bytes) {
    return round_up(min_size(stack_bytes, stack_area_bytes / 4), BLOCK_BYTES) + GUARD_BYTES;
}

void arena_open(struct range stack_zone, size_t main_stack_bytes, size_t thread_stack_bytes) {
    zone = stack_zone;
    stack_area_bytes = round_down(range_length(zone) / (size_t)job.ranks, BLOCK_BYTES);
    main_slot_bytes = slot_bytes(main_stack_bytes);
    thread_slot_bytes = slot_bytes(thread_stack_bytes);
    struct range own_stacks = stack_area_of(job.rank);
    for (size_t i = 0; i < image_count; i++) {
        pages->manage(images[i].globals);
    }
    pages->manage((struct range){THREADPRIVATE_ADDRESSES.start, own_stacks.start});
    pages->manage((struct range){own_stacks.end, TIER_ADDRESSES.end});
}

void arena_adopt_stack(struct range stack, int rank) {
    static uintptr_t last_end;
    REQUIRE(!range_holds(zone, stack.start) && last_end <= stack.start);
    last_end = stack.end;
    BUFFER_PUSH(&adopted, struct adopted_stack, stack, rank);
    if (rank == job.rank) {
        mapping_replace(stack, true);
    }
}

static int place_among_adopted(const void *address, const void *stack) {
    struct range addresses = ((const struct adopted_stack *)stack)->addresses;
    return (*(const uintptr_t *)address >= addresses.end) - (*(const uintptr_t *)address < addresses.start);
}

static struct adopted_stack adopted_at(uintptr_t address) {
    const struct adopted_stack *found =
        adopted.size == 0 ? NULL
                          : bsearch(&address, adopted.bytes, BUFFER_COUNT(&adopted, struct adopted_stack),
                                    sizeof *found, place_among_adopted);
    return found != NULL ? *found : (struct adopted_stack){0};
}

// The upper half is divided among all ranks, and rank 0 has the lower half too.
#define HEAP_MIDDLE (HEAP_ADDRESSES.start + (range_length(HEAP_ADDRESSES) / 2))

static size_t side_heap_bytes(int ranks) {
    return round_down((HEAP_ADDRESSES.end - HEAP_MIDDLE) / (size_t)ranks, BLOCK_BYTES);
}

struct range arena_heap_of(int rank, int ranks) {
    uintptr_t start = HEAP_MIDDLE + ((size_t)rank * side_heap_bytes(ranks));
    return (struct range){rank == 0 ? HEAP_ADDRESSES.start : start,
                          rank == ranks - 1 ? HEAP_ADDRESSES.end : start + side_heap_bytes(ranks)};
}

static struct range stack_of(int rank, size_t index) {
    struct range area = stack_area_of(rank);
    uintptr_t end = area.start + main_slot_bytes + (index * thread_slot_bytes);
    size_t slot = index == 0 ? main_slot_bytes : thread_slot_bytes;
    return end > area.end || index >= MAX_THREADS_PER_RANK ? (struct range){0}
                                                           : (struct range){end - slot + GUARD_BYTES, end};
}

struct range arena_open_stack(int index) {
    struct range stack = stack_of(job.rank, (size_t)index);
    if (stack.end != 0) {
        mapping_replace(stack, true);
    }
    return stack;
}

int arena_first_home(uintptr_t number) {
    uintptr_t address = number * PAGE_BYTES;
    size_t rank = 0;
    if (range_holds(zone, address)) {
        rank = (address - zone.start) / stack_area_bytes;
    } else if (page_is_stack(number)) {
        rank = (size_t)adopted_at(address).rank;
    } else if (range_holds((struct range){HEAP_MIDDLE, HEAP_ADDRESSES.end}, address)) {
        rank = (address - HEAP_MIDDLE) / side_heap_bytes(job.ranks);
    }
    return (int)min_size(rank, (size_t)job.ranks - 1);
}

static struct range area_around(uintptr_t address) {
    if (range_holds(zone, address)) {
        int rank = arena_first_home(page_number(address));
        size_t offset = address - stack_area_of(rank).start;
        return stack_of(rank, offset < main_slot_bytes ? 0 : 1 + ((offset - main_slot_bytes) / thread_slot_bytes));
    }
    if (range_holds(STACK_ADDRESSES, address)) {
        return adopted_at(address).addresses;
    }
    if (range_holds(THREADPRIVATE_ADDRESSES, address)) {
        return THREADPRIVATE_ADDRESSES;
    }
    for (size_t i = 0; i < image_count; i++) {
        if (range_holds(images[i].globals, address)) {
            return images[i].globals;
        }
    }
    return (struct range){HEAP_ADDRESSES.start, TIER_ADDRESSES.end};
}

struct range arena_extent(uintptr_t number) {
    if (stack_area_bytes == 0 || number >= page_number(ADDRESS_LIMIT)) {
        return (struct range){0};
    }
    struct range area = area_around(number * PAGE_BYTES);
    return range_holds(area, number * PAGE_BYTES) ? (struct range){page_number(area.start), page_number(area.end)}
                                                  : (struct range){0};
}
