#include "memory/plans.h"

#include "check.h"
#include "memory/directory.h"
#include "memory/fetch.h"

#include <pthread.h>
#include <sanitizer/allocator_interface.h>
#include <semaphore.h>
#include <unistd.h>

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

// A table full of these plans would take 32 MiB. Returns the most that they did take.
static size_t visit_ever_new_arrays(void) {
    size_t most = 0;
    for (uint64_t array = 1; array < 16000; array++) {
        visit(array);
        visit(array);
        most = max_size(most, __sanitizer_get_current_allocated_bytes());
    }
    return most;
}

// Like the runtime's threads, it never ends.
static void *visit_once(void *visited) {
    visit(0);
    sem_post(visited);
    pause();
    return NULL;
}

static void plans_take_bounded_room_that_grows_with_the_threads(void) {
    size_t before = __sanitizer_get_current_allocated_bytes();
    CHECK((visit_ever_new_arrays() - before) / MIB == 9);
    static sem_t visited;
    sem_init(&visited, false, 0);
    for (int i = 0; i < 7; i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, visit_once, &visited) == 0 && sem_wait(&visited) == 0);
    }
    CHECK((visit_ever_new_arrays() - before) / MIB == 16);
}

static void a_lasting_array_still_gets_its_plan(void) {
    enum { ARRAY = 1 << 20 };
    CHECK(visit(ARRAY) == 0 && visit(ARRAY) == 0);
    for (int step = 0; step < 100; step++) {
        CHECK(visit(ARRAY) == MISSES);
    }
}

int main(void) {
    plans_take_bounded_room_that_grows_with_the_threads();
    a_lasting_array_still_gets_its_plan();
    return 0;
}
