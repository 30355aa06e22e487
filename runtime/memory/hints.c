#include "memory/hints.h"

#include "base/private_heap.h"
#include "memory/plans.h"
#include "memory/range_set.h"

enum { MOST_MEMORIES = 64, USES_IN_A_LIFE = 256, MOST_RANGES = 4096, FEWEST_STEPS_FOR_A_RANGE = 4 };
// A key costs two iterations.
enum { FEWEST_ITERATIONS = 8 };

struct memory {
    uint64_t key;
    uint32_t uses_left;
    struct evaluation result;
};

static PER_THREAD struct memory *table, *last_used;

static uint64_t digest_iteration(uint64_t digest, const struct footprint *footprint, int64_t iteration) {
    struct evaluation one = {0};
    evaluate(footprint->function, footprint->captures, (struct iterations){iteration, iteration, 1, 1, iteration},
             &one);
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        BUFFER_FOR_EACH(struct range, range, &one.addresses[kind]) {
            digest = plans_digest(plans_digest(digest, range->start), range->end);
        }
    }
    evaluation_free(&one);
    return digest;
}

static uint64_t key_of(const struct footprint *footprint) {
    struct iterations all = footprint->iterations;
    uint64_t key = plans_digest(plans_digest((uintptr_t)footprint->site, (uint64_t)all.first), (uint64_t)all.last);
    key = digest_iteration(plans_digest(key, (uint64_t)all.chunks), footprint, all.first);
    return digest_iteration(key, footprint, all.last < all.limit ? all.last : all.limit);
}

static void copy(const struct evaluation *from, struct evaluation *to) {
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        buffer_append(&to->addresses[kind], from->addresses[kind].bytes, from->addresses[kind].size);
        to->steps += BUFFER_COUNT(&from->addresses[kind], struct range);
    }
}

static bool is_worth_remembering(struct iterations all, struct evaluation *result) {
    bool few = all.chunks < FEWEST_ITERATIONS && all.last - all.first < FEWEST_ITERATIONS;
    if (few || result->steps < COSTLY_STEPS || result->incomplete) {
        return false;
    }
    size_t ranges = 0;
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        range_set_normalise(&result->addresses[kind], PAGE_BYTES);
        ranges += BUFFER_COUNT(&result->addresses[kind], struct range);
    }
    return ranges <= min_size(MOST_RANGES, result->steps / FEWEST_STEPS_FOR_A_RANGE);
}

// Its own, or else the oldest.
static struct memory *slot_for(uint64_t key) {
    if (table == NULL) {
        table = private_zeroed(MOST_MEMORIES * sizeof *table);
    }
    struct memory *oldest = table;
    for (struct memory *slot = table; slot < table + MOST_MEMORIES; slot++) {
        if (slot->key == key) {
            return slot;
        }
        oldest = slot->uses_left < oldest->uses_left ? slot : oldest;
    }
    return oldest;
}

void hints_evaluate(const struct footprint *footprint, struct evaluation *result) {
    uint64_t key = footprint->site->is_remembered ? key_of(footprint) : 0;
    struct memory *known = key != 0 ? slot_for(key) : NULL;
    if (known != NULL && known->key == key && known->uses_left > 0) {
        last_used = known;
        last_used->uses_left--;
        copy(&last_used->result, result);
        return;
    }
    evaluate(footprint->function, footprint->captures, footprint->iterations, result);
    bool remembers = is_worth_remembering(footprint->iterations, result);
    footprint->site->is_remembered = remembers;
    if (remembers) {
        key = key != 0 ? key : key_of(footprint);
        struct memory *slot = slot_for(key);
        evaluation_free(&slot->result);
        *slot = (struct memory){.key = key, .uses_left = USES_IN_A_LIFE};
        copy(result, &slot->result);
    }
}

void hints_doubt_last(void) {
    if (last_used != NULL) {
        last_used->uses_left = 0;
    }
}

void hints_end_loop(void) { last_used = NULL; }
