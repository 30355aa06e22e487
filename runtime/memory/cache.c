#include "memory/cache.h"

#include "memory/budget.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/updates.h"
#include "net/engine.h"

#include <stdatomic.h>

// An update costs one credit, and one more for each BYTES_PER_CREDIT. The first lease pays for some sixty whole pages.
enum { FIRST_CREDIT = 1024, LOW_CREDIT = 256, BYTES_PER_CREDIT = 256, MAX_LEASE = 5 };
enum { RENEWAL_EPOCHS = 16 };
// Fetching a set of pages, however small, costs as much as a few hundred looks at an unchanged twin.
enum { TICKS_FOR_A_FETCH = 384 * TICKS_FOR_ALL_TWINS, FEWEST_TOGETHER = 4 };
// Fewer pages than this are mostly the edges of a block, which neighbours share. They get a new home only after a long
// drift: a row that the first sweep left with the wrong rank would otherwise be sent there for ever.
enum { DRIFT_BARRIERS = 2, DRIFT_PAGES = 8, LONG_DRIFT_BARRIERS = 100, MAX_REFUSALS = 3 };

static struct block_list with_borrowed = {.bit = LIST_BORROWED};
static struct block_list with_copies = {.bit = LIST_COPIES};
static struct buffer expired, drifting; // of page numbers
static struct buffer dropped;           // of struct drop
static bool holding_subscriptions;
static atomic_int renewal_epochs_left;
static _Atomic uint16_t spell;

struct drop {
    uintptr_t page;
    int home;
};

static void lengthen_lease(struct page *page, unsigned levels) {
    page->lease = (uint8_t)min_size(page->lease + levels, MAX_LEASE);
    page->credit = (uint16_t)(FIRST_CREDIT << page->lease);
}

enum habit cache_habit(uintptr_t number, size_t together) {
    const struct page *page = page_at(number);
    if (page->missed_at == 0 || page->departure == NEVER_LEFT) {
        return NEVER_MISSED;
    }
    size_t period = max_size(release_clock - page->missed_at, 1);
    if (period * max_size(together, FEWEST_TOGETHER) > TICKS_FOR_A_FETCH) {
        return MISSED_BEFORE;
    }
    return page->missed_soon ? MISSED_OFTEN : MISSED_SOON;
}

void cache_admit(uintptr_t number) {
    struct page *page = page_at(number);
    list_add(&with_copies, number);
    if (page->state != BORROWED) {
        lengthen_lease(page, page->departure == EXPIRED && !page->brief ? 3 : 0);
    } else if (!page->lasting) {
        list_add(&with_borrowed, number);
    }
}

void cache_renew(uintptr_t number) {
    struct page *page = page_at(number);
    if (page->credit < LOW_CREDIT) {
        lengthen_lease(page, 1);
    }
}

uint16_t cache_renewal_spell(void) { return renewal_epochs_left > 0 ? spell : 0; }

void cache_note_updated(uintptr_t number, size_t bytes) {
    struct page *page = page_at(number);
    size_t cost = 1 + (bytes / BYTES_PER_CREDIT);
    if (page->credit > 0 && page->credit <= cost) {
        BUFFER_PUSH(&expired, uintptr_t, number);
    }
    page->credit -= (uint16_t)min_size(cost, page->credit);
    page->drift = 0;
    if (page->credit < LOW_CREDIT && renewal_epochs_left == 0) {
        spell = (uint16_t)((spell % UINT16_MAX) + 1);
        renewal_epochs_left = RENEWAL_EPOCHS;
    }
}

void cache_note_written(uintptr_t number) {
    struct page *page = page_at(number);
    page->credit = (uint16_t)(FIRST_CREDIT << page->lease);
    page->drift += page->drift < UINT8_MAX;
    if (!page_is_stack(number) && page->drift >= DRIFT_BARRIERS << (2 * page->refusals)) {
        BUFFER_PUSH(&drifting, uintptr_t, number);
    }
}

void cache_note_unused(uintptr_t number) {
    page_at(number)->brief = true;
    page_at(number)->credit = 0;
    BUFFER_PUSH(&expired, uintptr_t, number);
}

static void return_borrowed_among(struct range numbers, enum departure why, bool even_lasting) {
    struct page_runs runs = {.apply = remove_pages};
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        const struct page *page = page_at(number);
        if (page->state == BORROWED && (even_lasting || !page->lasting)) {
            page_depart(number, why, page->home);
            runs_add(&runs, number);
        }
    }
    runs_finish(&runs);
}

void cache_return_borrowed(void) {
    while (list_length(&with_borrowed) > 0) {
        return_borrowed_among(list_take(&with_borrowed, list_length(&with_borrowed) - 1), RETURNED, false);
    }
}

void cache_drop_borrowed(struct range numbers) { return_borrowed_among(numbers, RETURNED, true); }

// For a run of subscribed pages. finish_unsubscribing must follow.
static void unsubscribe(struct range numbers, enum departure why) {
    updates_retire(numbers);
    remove_pages(numbers);
    for (uintptr_t number = numbers.start; number < numbers.end; number++) {
        BUFFER_PUSH(&dropped, struct drop, number, page_at(number)->home);
        page_depart(number, why, page_at(number)->home);
        if (!page_at(number)->brief) {
            page_at(number)->missed_at = release_clock; // it may have been in use until now
        }
    }
}

static void evict(struct range numbers) { unsubscribe(numbers, NEVER_LEFT); }
static void expire(struct range numbers) { unsubscribe(numbers, EXPIRED); }

// The homes hear of it only once they have the last changes, since they are then free to move the pages.
static void finish_unsubscribing(void) {
    updates_deliver();
    const struct drop *drops = BUFFER_ITEMS(&dropped, struct drop);
    for (size_t i = 0; i < BUFFER_COUNT(&dropped, struct drop);) {
        int home = drops[i].home;
        struct buffer message = message_begin(MESSAGE_DROP);
        for (; i < BUFFER_COUNT(&dropped, struct drop) && drops[i].home == home; i++) {
            BUFFER_PUSH(&message, uint64_t, drops[i].page);
        }
        engine_send(home, &message);
    }
    dropped.size = 0;
}

void cache_hold_subscriptions(bool hold) { holding_subscriptions = hold; }

void cache_trim(void) {
    while (residency.copies * PAGE_BYTES > budget_for_copies()) {
        if (holding_subscriptions) {
            cache_return_borrowed();
            return;
        }
        struct range numbers = list_take(&with_copies, 0);
        size_t copies_before = residency.copies;
        return_borrowed_among(numbers, NEVER_LEFT, true);
        struct page_runs runs = {.apply = evict};
        for (uintptr_t number = numbers.start; number < numbers.end; number++) {
            if (page_is_subscribed(page_at(number))) {
                runs_add(&runs, number);
            }
        }
        runs_finish(&runs);
        if (residency.copies < copies_before) {
            block_note_ousted(numbers.start);
        }
        directory_compact(numbers.start);
        finish_unsubscribing();
    }
}

static void end_leases(void) {
    struct page_runs runs = {.apply = expire};
    for (size_t i = 0; i < BUFFER_COUNT(&expired, uintptr_t); i++) {
        uintptr_t number = BUFFER_ITEMS(&expired, uintptr_t)[i];
        struct page *page = page_at(number);
        if (page_is_subscribed(page) && page->credit == 0) {
            page->credit = 1; // in case it is listed twice
            runs_add(&runs, number);
        }
    }
    runs_finish(&runs);
    expired.size = 0;
    finish_unsubscribing();
}

static void take_over_drifting(void) {
    struct buffer wishes = {0};
    struct page_runs runs = {.apply = evict};
    for (size_t i = 0; i < BUFFER_COUNT(&drifting, uintptr_t); i++) {
        uintptr_t number = BUFFER_ITEMS(&drifting, uintptr_t)[i];
        struct page *page = page_at(number);
        if (page_is_subscribed(page) && page->drift > 0) {
            page->refusals += page->refusals < MAX_REFUSALS; // unless it arrives
            runs_add(&runs, number);
            BUFFER_PUSH(&wishes, struct wish, {number, number + 1}, COPY_TO_WRITE, TAKE_IDLE, true, .together = 1);
        }
    }
    runs_finish(&runs);
    finish_unsubscribing();
    fetch(BUFFER_ITEMS(&wishes, struct wish), BUFFER_COUNT(&wishes, struct wish));
    buffer_free(&wishes);
}

void cache_review(void) {
    if (renewal_epochs_left > 0) {
        renewal_epochs_left--;
    }
    if (expired.size > 0) {
        end_leases();
    }
    size_t still_drifting = 0;
    bool has_stray = false;
    for (size_t i = 0; i < BUFFER_COUNT(&drifting, uintptr_t); i++) {
        const struct page *page = page_at(BUFFER_ITEMS(&drifting, uintptr_t)[i]);
        still_drifting += page->drift > 0;
        has_stray |= page->drift >= LONG_DRIFT_BARRIERS && page->refusals < MAX_REFUSALS;
    }
    if (still_drifting >= DRIFT_PAGES || has_stray) {
        take_over_drifting();
    }
    drifting.size = 0;
}
