#include "memory/plans.h"

#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/range_set.h"

enum { TABLE_BITS = 13, PAGES_LEARNT_IN_A_VISIT = 384, MOST_RUNS = 2048 };
// Nothing shows that a page in a plan is no longer used, so a plan is learnt afresh now and then.
enum { VISITS_IN_A_LIFE = 512 };
// Nor does anything show that a whole plan is no longer used, as when its arrays have been freed.
#define ROOM_FOR_A_RANK (8 * MIB)
#define ROOM_FOR_A_THREAD MIB

struct plan {
    uint64_t key;
    uint32_t visits;
    struct buffer read, written; // range sets of page numbers
};

PER_THREAD struct plan_visit plan_visit;

static struct plan table[1 << TABLE_BITS];
static size_t held_bytes;

static struct plan *slot_of(uint64_t key) { return &table[key >> (64 - TABLE_BITS)]; }

static void forget(struct plan *plan) {
    held_bytes -= plan->read.capacity + plan->written.capacity;
    buffer_free(&plan->read);
    buffer_free(&plan->written);
    *plan = (struct plan){0};
}

// In the table's order, which is random. Forgetting the oldest would spare no plan of a cycle that is too long.
static void make_room(void) {
    static size_t room = ROOM_FOR_A_RANK;
    static size_t next;
    static PER_THREAD bool has_added_room;
    room += has_added_room ? 0 : ROOM_FOR_A_THREAD;
    has_added_room = true;
    while (held_bytes > room) {
        forget(&table[next++ % COUNT_OF(table)]);
    }
}

static void add_wishes(struct buffer *wishes, struct buffer *set, struct wish wish) {
    range_set_normalise(set, 1);
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range numbers = BUFFER_ITEMS(set, struct range)[i];
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            wish.together += page_at(number)->state == ABSENT;
        }
    }
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        wish.numbers = BUFFER_ITEMS(set, struct range)[i];
        buffer_append(wishes, &wish, sizeof wish);
    }
}

static void begin_visit(uintptr_t first_miss) {
    uint64_t key =
        plans_digest(plans_digest(0, plan_visit.place), plan_visit.footprint != 0 ? plan_visit.footprint : first_miss) |
        1;
    make_room();
    struct plan *plan = slot_of(key);
    bool known = plan->key == key;
    if (!known || ++plan->visits == VISITS_IN_A_LIFE) {
        forget(plan);
        plan->key = key;
    }
    plan_visit.key = key;
    plan_visit.pages_to_learn = known ? PAGES_LEARNT_IN_A_VISIT : 0;
    struct buffer wishes = {0};
    add_wishes(&wishes, &plan->written, (struct wish){.copy = COPY_TO_WRITE, .take = TAKE_IDLE, .claim = true});
    add_wishes(&wishes, &plan->read, (struct wish){.copy = COPY_AS_USED, .take = TAKE_NEVER});
    fetch_and_claim(&wishes);
}

bool plans_note_miss(uintptr_t number, bool writing) {
    if (plan_visit.key == 0) {
        begin_visit(number);
    }
    struct plan *plan = slot_of(plan_visit.key);
    struct buffer *set = writing ? &plan->written : &plan->read;
    if (plan_visit.pages_to_learn == 0 || plan->key != plan_visit.key || BUFFER_COUNT(set, struct range) >= MOST_RUNS) {
        return false;
    }
    plan_visit.pages_to_learn--;
    size_t old_capacity = set->capacity;
    range_set_add(set, (struct range){number, number + 1}, 1);
    held_bytes += set->capacity - old_capacity;
    return true;
}
