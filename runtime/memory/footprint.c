#include "memory/footprint.h"

#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/hints.h"
#include "memory/plans.h"
#include "memory/range_set.h"
#include "trace/traffic.h"

// A costly footprint that brought nothing is tried less often.
enum { MAX_FUTILE = 12 };
// What all iterations read is fetched only up to this size.
enum { COMMON_PAGES = 256 };
// A loop that has had to fetch this many times in a row does not wait for its fault.
enum { NEEDY_RUNS = 2 };
// A loop claims the pages that it finds in place too, for each array of an alternating pair.
enum { EAGER_EVALUATIONS = 2 };
// One loop may serve several arrays in turn.
enum { RENEWALS_IN_A_SPELL = 6 };

// A table's scattered halo is worth subscribing to, however many pages it has, if the loop reads this many times more.
enum { PAGES_FOR_ONE_OF_HALO = 32 };

enum use { WRITTEN, READ_IN_PART, READ_BY_ALL, USES };

static PER_THREAD struct footprint pending;

static struct range shared_pages(uintptr_t start, uintptr_t end) {
    struct range numbers = range_overlap((struct range){start, end}, arena_extent(start));
    return page_is_own_stack(start) ? (struct range){0} : numbers;
}

static struct range touched_pages(struct range addresses) {
    return shared_pages(page_number(addresses.start), page_number(addresses.end + PAGE_BYTES - 1));
}

static size_t count_absent(const struct buffer *set, bool writing) {
    size_t absent = 0;
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range numbers = touched_pages(BUFFER_ITEMS(set, struct range)[i]);
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            absent += page_at(number)->state == ABSENT || (writing && page_at(number)->state == BORROWED);
        }
    }
    return absent;
}

static size_t count_pages(const struct buffer *set) {
    size_t pages = 0;
    BUFFER_FOR_EACH(struct range, addresses, set) { pages += range_length(touched_pages(*addresses)); }
    return pages;
}

static void add_wish(struct buffer *wishes, struct wish wish, uintptr_t start, uintptr_t end) {
    wish.numbers = (struct range){start, end};
    if (start < end) {
        buffer_append(wishes, &wish, sizeof wish);
    }
}

static void add_wishes(struct buffer *wishes, const struct buffer *set, enum use use, bool follows_table) {
    size_t absent = count_absent(set, use == WRITTEN);
    if (use == READ_BY_ALL && absent > COMMON_PAGES) {
        return; // often guarded by a condition that few iterations meet
    }
    bool is_halo = follows_table && use == READ_IN_PART && absent * PAGES_FOR_ONE_OF_HALO <= count_pages(set);
    struct wish wish = {.copy = use == WRITTEN ? COPY_TO_WRITE : COPY_AS_USED,
                        .take = use == READ_BY_ALL ? TAKE_NEVER : TAKE_UNCLAIMED,
                        .claim = use != READ_BY_ALL,
                        .together = is_halo ? 1 : absent};
    size_t edges = 0;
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
        struct wish inner = wish;
        inner.take = TAKE_IDLE;
        add_wish(wishes, wish, all.start, inner_start);
        add_wish(wishes, inner, inner_start, inner_end);
        add_wish(wishes, wish, inner_end, all.end);
        edges += range_length(all) - (inner_end - inner_start);
    }
    budget_expect_twins(edges * PAGE_BYTES);
}

static size_t fetch_all(const struct evaluation *evaluation, bool follows_table) {
    struct buffer addresses[USES] = {0};
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        enum use use = (kind & TOUCH_VARIES) == 0 ? READ_BY_ALL : (kind & TOUCH_WRITES) != 0 ? WRITTEN : READ_IN_PART;
        buffer_append(&addresses[use], evaluation->addresses[kind].bytes, evaluation->addresses[kind].size);
    }
    struct buffer wishes = {0};
    for (enum use use = 0; use < USES; use++) {
        range_set_normalise(&addresses[use], PAGE_BYTES);
        add_wishes(&wishes, &addresses[use], use, follows_table);
        if (use != READ_BY_ALL && addresses[use].size > 0) {
            plan_visit.footprint =
                plans_digest(plan_visit.footprint, BUFFER_ITEMS(&addresses[use], struct range)->start);
        }
        buffer_free(&addresses[use]);
    }
    return fetch_and_claim(&wishes);
}

void footprint_apply_pending(void) {
    struct footprint footprint = pending;
    pending.function = NULL;
    if (footprint.function == NULL) {
        hints_doubt_last();
        return;
    }
    if (footprint.site->to_skip > 0) {
        footprint.site->to_skip--;
        return;
    }
    TRACE(traffic_begin_page_wait());
    struct evaluation state = {0};
    hints_evaluate(&footprint, &state);
    engine_lock();
    bool needed = fetch_all(&state, footprint.site->is_remembered) > 0;
    engine_unlock();
    TRACE(traffic_end_page_wait());
    bool futile = !needed && state.steps >= COSTLY_STEPS;
    footprint.site->needy = needed ? (uint8_t)min_size(footprint.site->needy + 1U, NEEDY_RUNS) : 0;
    evaluation_free(&state);
    footprint.site->futile = futile ? (uint8_t)min_size(footprint.site->futile + 1U, MAX_FUTILE) : 0;
    footprint.site->to_skip = (uint16_t)((1U << footprint.site->futile) / 4);
}

static bool should_renew(struct loop_site *site, int threads_here) {
    uint16_t spell = cache_renewal_spell();
    if (spell == 0) {
        return false;
    }
    if (site->spell != spell) {
        site->spell = spell;
        site->renewals = 0;
    }
    bool due = site->renewals < RENEWALS_IN_A_SPELL * threads_here;
    site->renewals += due;
    return due;
}

void footprint_expect(struct footprint footprint, int threads_here) {
    pending = footprint;
    if (footprint.site->evaluations < (uint32_t)(EAGER_EVALUATIONS * threads_here)) {
        footprint.site->evaluations++;
        footprint_apply_pending();
    } else if (footprint.site->needy == NEEDY_RUNS || should_renew(footprint.site, threads_here)) {
        footprint_apply_pending();
    }
}

void footprint_forget(void) {
    hints_end_loop();
    if (pending.function != NULL && pending.site->needy > 0) {
        pending.site->needy = 0;
    }
    pending.function = NULL;
}
