#include "memory/footprint.h"

#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/range_set.h"

#include <setjmp.h>

// Bounds the work on a footprint that has read nonsense.
enum { MAX_STEPS = 1 << 26, MAX_RANGES = 1 << 18 };
// A footprint that took this many steps and brought nothing is tried less often.
enum { COSTLY_STEPS = 1 << 12, MAX_FUTILE = 12 };
// A loop that writes this many pages elsewhere is worth moving them for. Fewer are shared with their home.
enum { PAGES_TO_MOVE = 64 };
// Remote reads up to this size are a halo, and will be repeated.
enum { HALO_PAGES = 256 };
// A loop claims the pages that it finds in place too, for each array of an alternating pair.
enum { EAGER_EVALUATIONS = 2 };

enum use { WRITTEN, READ_IN_PART, READ_BY_ALL, USES };

struct evaluation {
    struct buffer addresses[USES];
    size_t steps;
    sigjmp_buf escape;
};

static PER_THREAD struct footprint pending;
static PER_THREAD struct evaluation *evaluation;

void footprint_abandon(void) {
    if (evaluation != NULL) {
        siglongjmp(evaluation->escape, 1);
    }
}

static void take_step(void) {
    if (++evaluation->steps > MAX_STEPS) {
        footprint_abandon();
    }
}

// `dimensions` are sorted by stride.
static void enumerate(struct buffer *set, struct range first, const struct dimension *dimensions, size_t rank) {
    if (rank == 0) {
        take_step();
        range_set_add(set, first, PAGE_BYTES);
        if (BUFFER_COUNT(set, struct range) > MAX_RANGES) {
            footprint_abandon();
        }
        return;
    }
    for (int64_t i = 0; i < dimensions[rank - 1].count; i++) {
        uintptr_t offset = (uintptr_t)i * (uintptr_t)dimensions[rank - 1].stride;
        enumerate(set, (struct range){first.start + offset, first.end + offset}, dimensions, rank - 1);
    }
}

void outgrow_touch(int64_t flags, int64_t base, int64_t size, int64_t rank, struct dimension *dimensions) {
    take_step();
    uintptr_t start = (uintptr_t)base;
    for (int64_t i = 0; i < rank; i++) {
        struct dimension next = dimensions[i];
        int64_t reach = 0;
        if (next.count <= 0 || __builtin_mul_overflow(next.stride, next.count - 1, &reach) ||
            reach / 2 > (int64_t)budget_data() || reach / 2 < -(int64_t)budget_data()) {
            return;
        }
        if (reach < 0) {
            start += (uintptr_t)reach;
        }
        next.stride = next.count == 1 ? 0 : reach < 0 ? -next.stride : next.stride;
        int64_t place = i;
        for (; place > 0 && dimensions[place - 1].stride > next.stride; place--) {
            dimensions[place] = dimensions[place - 1];
        }
        dimensions[place] = next;
    }
    // A gap of less than a page saves nothing.
    for (; rank > 0 && dimensions->stride < size + (int64_t)PAGE_BYTES; dimensions++, rank--) {
        size += dimensions->stride * (dimensions->count - 1);
    }
    enum use use = (flags & TOUCH_VARIES) == 0 ? READ_BY_ALL : (flags & TOUCH_WRITES) != 0 ? WRITTEN : READ_IN_PART;
    if (size > 0 && start < HEAP_ADDRESSES.end) {
        enumerate(&evaluation->addresses[use], (struct range){start, start + (size_t)size}, dimensions, (size_t)rank);
    }
}

static void evaluate(const struct footprint *footprint, struct evaluation *state) {
    evaluation = state;
    if (sigsetjmp(state->escape, 0) == 0) {
        const struct iterations *own = &footprint->iterations;
        for (int64_t chunk = 0; chunk < own->chunks; chunk++) {
            int64_t last = own->last + (chunk * own->stride);
            footprint->function(footprint->captures, own->first + (chunk * own->stride),
                                last < own->limit ? last : own->limit);
            take_step();
        }
    }
    evaluation = NULL;
}

static struct range shared_pages(uintptr_t start, uintptr_t end) {
    struct range numbers = range_overlap((struct range){start, end}, arena_extent(start));
    return page_is_own_stack(start) ? (struct range){0} : numbers;
}

static struct range touched_pages(struct range addresses) {
    return shared_pages(page_number(addresses.start), page_number(addresses.end + PAGE_BYTES - 1));
}

static size_t count_absent(const struct buffer *set) {
    size_t absent = 0;
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range numbers = touched_pages(BUFFER_ITEMS(set, struct range)[i]);
        for (uintptr_t number = numbers.start; number < numbers.end && absent <= HALO_PAGES; number++) {
            absent += page_at(number)->state == ABSENT || page_at(number)->state == BORROWED;
        }
    }
    return absent;
}

static void add_wish(struct buffer *wishes, struct wish wish, uintptr_t start, uintptr_t end) {
    wish.numbers = (struct range){start, end};
    if (start < end) {
        buffer_append(wishes, &wish, sizeof wish);
    }
}

static void add_wishes(struct buffer *wishes, const struct buffer *set, enum use use) {
    size_t absent = count_absent(set);
    if (use == READ_BY_ALL && absent > HALO_PAGES) {
        return; // often guarded by a condition that few iterations meet
    }
    struct wish wish = {.copy = absent <= HALO_PAGES ? COPY_SUBSCRIBE : COPY_AS_USED,
                        .take = use == READ_BY_ALL ? TAKE_NEVER : TAKE_UNCLAIMED,
                        .claim = use != READ_BY_ALL};
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range addresses = BUFFER_ITEMS(set, struct range)[i];
        struct range all = touched_pages(addresses);
        if (use != WRITTEN) {
            add_wish(wishes, wish, all.start, all.end);
            continue;
        }
        // The first and last pages may hold a neighbour's data too.
        uintptr_t inner_start = min_size(page_number(addresses.start + PAGE_BYTES - 1), all.end);
        uintptr_t inner_end = max_size(min_size(page_number(addresses.end), all.end), inner_start);
        struct wish edge = {.copy = COPY_TO_WRITE, .take = TAKE_UNCLAIMED, .claim = true};
        struct wish inner = {
            .copy = COPY_TO_WRITE, .take = absent >= PAGES_TO_MOVE ? TAKE_IDLE : edge.take, .claim = true};
        add_wish(wishes, edge, all.start, inner_start);
        add_wish(wishes, inner, inner_start, inner_end);
        add_wish(wishes, edge, inner_end, all.end);
    }
}

// Everything is claimed first, so that making room for one array cannot spill another.
static size_t fetch_all(struct buffer addresses[USES]) {
    struct buffer wishes[USES] = {0};
    size_t received = 0;
    for (enum use use = 0; use < USES; use++) {
        range_set_normalise(&addresses[use], PAGE_BYTES);
        add_wishes(&wishes[use], &addresses[use], use);
        fetch_claim(BUFFER_ITEMS(&wishes[use], struct wish), BUFFER_COUNT(&wishes[use], struct wish));
    }
    for (enum use use = 0; use < USES; use++) {
        received += fetch(BUFFER_ITEMS(&wishes[use], struct wish), BUFFER_COUNT(&wishes[use], struct wish));
        buffer_free(&wishes[use]);
        buffer_free(&addresses[use]);
    }
    return received;
}

void footprint_apply_pending(void) {
    struct footprint footprint = pending;
    footprint_forget();
    if (footprint.function == NULL) {
        return;
    }
    if (footprint.site->to_skip > 0) {
        footprint.site->to_skip--;
        return;
    }
    struct evaluation state = {0};
    evaluate(&footprint, &state);
    engine_lock();
    bool futile = fetch_all(state.addresses) == 0 && state.steps >= COSTLY_STEPS;
    engine_unlock();
    footprint.site->futile = futile ? (uint16_t)min_size(footprint.site->futile + 1U, MAX_FUTILE) : 0;
    footprint.site->to_skip = (uint16_t)((1U << footprint.site->futile) / 4);
}

void footprint_expect(struct footprint footprint, int threads_here) {
    pending = footprint;
    if (footprint.site->evaluations < (uint32_t)(EAGER_EVALUATIONS * threads_here)) {
        footprint.site->evaluations++;
        footprint_apply_pending();
    } else if (cache_wants_renewals()) {
        footprint_apply_pending();
    }
}

void footprint_forget(void) { pending.function = NULL; }
