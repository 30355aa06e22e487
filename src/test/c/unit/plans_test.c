#include "memory/plans.h"

#include "check.h"
#include "memory/directory.h"
#include "memory/fetch.h"

#include <sanitizer/allocator_interface.h>

enum { MISSES = 256, BLOCKS = 2 * MISSES / BLOCK_PAGES + 1 };

static struct block blocks[BLOCKS];
static size_t pages_wished;

struct block *directory_blocks = blocks;

struct page *directory_add_leaf(uintptr_t number) {
    static struct page leaves[BLOCKS][BLOCK_PAGES];
    return leaves[number / BLOCK_PAGES];
}

size_t fetch_and_claim(struct buffer *wishes) {
    BUFFER_FOR_EACH(struct wish, wish, wishes) { pages_wished += range_length(wish->numbers); }
    buffer_free(wishes);
    return 0;
}

// Runs a loop that misses every other page of an array. Returns how many pages its plan named.
static size_t visit(uint64_t array) {
    pages_wished = 0;
    plans_arrive_at(blocks);
    plan_visit.footprint = array;
    for (uintptr_t miss = 0; miss < MISSES; miss++) {
        plans_note_miss(2 * miss, false);
    }
    return pages_wished;
}

// A table full of these plans would take 32 MiB.
static void plans_for_ever_new_arrays_take_bounded_room(void) {
    size_t before = __sanitizer_get_current_allocated_bytes();
    for (uint64_t array = 1; array < 16000; array++) {
        CHECK(visit(array) == 0 && visit(array) == 0);
        CHECK(__sanitizer_get_current_allocated_bytes() - before < 9 * MIB);
    }
}

static void a_lasting_array_still_gets_its_plan(void) {
    enum { ARRAY = 1 << 20 };
    CHECK(visit(ARRAY) == 0 && visit(ARRAY) == 0);
    for (int step = 0; step < 100; step++) {
        CHECK(visit(ARRAY) == MISSES);
    }
}

int main(void) {
    plans_for_ever_new_arrays_take_bounded_room();
    a_lasting_array_still_gets_its_plan();
    return 0;
}
