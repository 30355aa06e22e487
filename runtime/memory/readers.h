// Lasting copies: read-only ones that stay until their page is written. Needs the engine's lock.
//
// The home keeps such a page CLEAN, and notes its reader. Whoever then gets the right to write it, at home or not,
// sends that reader a notice with its next release. The home forgets the reader only once its own notice has arrived,
// so every rank that could write before then learns of the debt.
#pragma once

#include "memory/directory.h"

// A page's reader is one of these, or a rank plus one.
enum { NO_READER = 0, MANY_READERS = UINT16_MAX };

void readers_init(void);

static inline bool readers_may_join(uintptr_t number) {
    const struct page *page = page_at(number);
    return page->subscribers == NULL && page->outdated_in == 0 && !page_is_stack(number);
}

void readers_add(struct page *page, int rank);

// These pages, at home or not, may be written here from now on, and `reader` has a copy.
void readers_outdate(struct range numbers, uint16_t reader);

bool readers_are_owed_notices(void);

// Changes whenever a notice arrives. A copy that was on its way meanwhile may be what the notice was about.
uint32_t readers_notices_received(void);

// Parts of a release: sends the notices; waits until they have arrived.
void readers_send_notices(void);
void readers_await_notices(void);

// Parts of the barrier: before the exchange, and after it.
void readers_post_notices(void);
void readers_apply_notices(void);
