#include "memory/promises.h"

#include "memory/range_set.h"
#include "memory/readers.h"
#include "memory/twins.h"
#include "memory/updates.h"
#include "memory/writes.h"
#include "net/engine.h"

// With more neighbours than this, the barrier's rounds carry the changes in fewer messages.
enum { MOST_NEIGHBOURS = 26, MAX_FAILURES = 14, MOST_STEPS_FOR_A_PAGE = 8 };

static struct promise_site *tried;
static int threads_ready;
static bool made;
static int neighbours[MOST_NEIGHBOURS];
static size_t neighbour_count;

static bool add_neighbour(int rank) {
    for (size_t i = 0; i < neighbour_count; i++) {
        if (neighbours[i] == rank) {
            return true;
        }
    }
    if (neighbour_count == MOST_NEIGHBOURS) {
        return false;
    }
    neighbours[neighbour_count++] = rank;
    return true;
}

// False if a change to this page would have to be passed on, or go to too many ranks.
static bool add_receivers_of(const struct page *page) {
    if (!page_is_home(page)) {
        return !page->crowded && add_neighbour(page->home);
    }
    for (size_t i = 0; page->subscribers != NULL && i < page->subscribers->count; i++) {
        if (!add_neighbour(page->subscribers->ranks[i])) {
            return false;
        }
    }
    return true;
}

static bool has_changed(const struct twin *twin, const struct buffer *written_so_far) {
    struct range addresses = page_addresses((struct range){twin->page, twin->page + 1});
    return (written_so_far == NULL || page_is_stack(twin->page) || range_set_meets(written_so_far, addresses)) &&
           memcmp(twin->bytes, page_bytes(twin->page), PAGE_BYTES) != 0;
}

static bool find_neighbours(const struct buffer *to_be_written, struct range serial_frames) {
    const struct buffer *written_so_far = writes_of_thread();
    for (const struct twin *twin = twin_at(0); twin < twin_at(twin_count()); twin++) {
        bool may_change = range_set_meets(to_be_written, (struct range){twin->page, twin->page + 1}) ||
                          (page_is_own_stack(twin->page) && !range_holds(serial_frames, twin->page));
        if ((may_change || has_changed(twin, written_so_far)) && !add_receivers_of(page_at(twin->page))) {
            return false;
        }
    }
    return true;
}

static bool holds_all(struct evaluation *may_set, size_t pages_left) {
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        struct buffer *set = &may_set->addresses[kind];
        range_set_to_pages(set);
        for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
            struct range numbers = BUFFER_ITEMS(set, struct range)[i];
            for (uintptr_t number = numbers.start; number < numbers.end; number++) {
                if (pages_left-- == 0 || (arena_may_fault(page_bytes(number)) &&
                                          !page_allows(page_at(number), (kind & TOUCH_WRITES) != 0))) {
                    return false;
                }
            }
        }
    }
    return true;
}

// Changes that were sent early may be for ranks that are no neighbours, and so must arrive first.
static void promise_if_settled(void) {
    updates_deliver();
    if (!engine_is_undisturbed() || updates_is_newcomer() || readers_are_owed_notices()) {
        return;
    }
    exchange_clear();
    for (size_t i = 0; i < neighbour_count; i++) {
        exchange_promise(neighbours[i]);
    }
    exchange_begin(SOME_RANK_PROMISED);
    made = true;
}

void promises_offer(const struct last_loop *loop) {
    if ((int32_t)(loop->site->next_try - engine_epoch()) > 0 && loop->site->next_try != 0) {
        return;
    }
    struct evaluation may_set = {0};
    evaluate(loop->may_set, loop->captures, loop->iterations, &may_set);
    struct buffer written = evaluation_writes(&may_set);
    range_set_to_pages(&written);
    engine_lock();
    tried = loop->site;
    // A request that is served later comes from a rank that does not promise.
    threads_ready += !may_set.incomplete && may_set.steps / MOST_STEPS_FOR_A_PAGE <= loop->most_pages &&
                     engine_is_undisturbed() && holds_all(&may_set, loop->most_pages) &&
                     find_neighbours(&written, loop->serial_frames);
    if (threads_ready == loop->threads_here) {
        promise_if_settled();
    }
    engine_unlock();
    buffer_free(&written);
    evaluation_free(&may_set);
}

bool promises_made(void) { return made; }

bool promises_hold(void) { return made && (exchange_finish() & SOME_RANK_DID_NOT) == 0; }

// All ranks see the same outcome, so they try again at the same time.
void promises_close(bool held) {
    if (tried != NULL) {
        tried->failures = held ? 0 : (uint32_t)min_size(tried->failures + 1, MAX_FAILURES);
        tried->next_try = held ? 0 : engine_epoch() + (1U << tried->failures);
    }
    tried = NULL;
    threads_ready = 0;
    neighbour_count = 0;
    made = false;
}
