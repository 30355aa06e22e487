#include "memory/arena.h"

#include "base/job.h"
#include "os/images.h"
#include "os/mapping.h"
#include "os/pages.h"

// Lies below each stack. Wide, because a frame with an array can step far.
#define GUARD_BYTES (16 * MIB)

static size_t stack_area_bytes; // of one rank
static size_t main_slot_bytes;  // a guard and a stack
static size_t thread_slot_bytes;
static size_t side_heap_bytes; // of a rank other than 0

size_t arena_global_bytes(void) {
    size_t bytes = 0;
    for (size_t i = 0; i < image_count; i++) {
        bytes += range_length(images[i].globals);
    }
    return bytes;
}

void arena_reserve(void) { mapping_claim((struct range){THREADPRIVATE_ADDRESSES.start, HEAP_ADDRESSES.end}, false); }

static struct range stack_area_of(int rank) {
    uintptr_t start = STACK_ADDRESSES.start + ((size_t)rank * stack_area_bytes);
    return (struct range){start, start + stack_area_bytes};
}

static size_t slot_bytes(size_t stack_bytes) {
    return round_up(min_size(stack_bytes, stack_area_bytes / 4), BLOCK_BYTES) + GUARD_BYTES;
}

void arena_open(size_t main_stack_bytes, size_t thread_stack_bytes) {
    stack_area_bytes = round_down(range_length(STACK_ADDRESSES) / (size_t)job.ranks, BLOCK_BYTES);
    side_heap_bytes = round_down(range_length(HEAP_ADDRESSES) / 2 / (size_t)job.ranks, BLOCK_BYTES);
    main_slot_bytes = slot_bytes(main_stack_bytes);
    thread_slot_bytes = slot_bytes(thread_stack_bytes);
    struct range own_stacks = stack_area_of(job.rank);
    for (size_t i = 0; i < image_count; i++) {
        pages->manage(images[i].globals);
    }
    pages->manage((struct range){THREADPRIVATE_ADDRESSES.start, own_stacks.start});
    pages->manage((struct range){own_stacks.end, HEAP_ADDRESSES.end});
}

struct range arena_heap_of(int rank) {
    uintptr_t middle = HEAP_ADDRESSES.start + (range_length(HEAP_ADDRESSES) / 2);
    uintptr_t start = middle + ((size_t)rank * side_heap_bytes);
    return rank == 0 ? (struct range){HEAP_ADDRESSES.start, middle} : (struct range){start, start + side_heap_bytes};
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
    if (page_is_stack(number)) {
        rank = (address - STACK_ADDRESSES.start) / stack_area_bytes;
    } else if (range_holds((struct range){arena_heap_of(0).end, HEAP_ADDRESSES.end}, address)) {
        rank = (address - arena_heap_of(0).end) / side_heap_bytes;
    }
    return (int)min_size(rank, (size_t)job.ranks - 1);
}

static struct range area_around(uintptr_t address) {
    if (range_holds(STACK_ADDRESSES, address)) {
        int rank = arena_first_home(page_number(address));
        size_t offset = address - stack_area_of(rank).start;
        return stack_of(rank, offset < main_slot_bytes ? 0 : 1 + ((offset - main_slot_bytes) / thread_slot_bytes));
    }
    if (range_holds(THREADPRIVATE_ADDRESSES, address)) {
        return THREADPRIVATE_ADDRESSES;
    }
    for (size_t i = 0; i < image_count; i++) {
        if (range_holds(images[i].globals, address)) {
            return images[i].globals;
        }
    }
    return HEAP_ADDRESSES;
}

struct range arena_extent(uintptr_t number) {
    if (stack_area_bytes == 0 || number >= page_number(ADDRESS_LIMIT)) {
        return (struct range){0};
    }
    struct range area = area_around(number * PAGE_BYTES);
    return range_holds(area, number * PAGE_BYTES) ? (struct range){page_number(area.start), page_number(area.end)}
                                                  : (struct range){0};
}
