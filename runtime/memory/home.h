// The home's side: answers requests for pages, and gives pages away. Needs the engine's lock, and never waits.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

#include <stdbool.h>

// When the asking rank becomes the home. Never if the page has subscribers, or is on a stack.
enum take {
    TAKE_NEVER,
    TAKE_UNCLAIMED,
    TAKE_IDLE, // also if claimed, but not in this epoch: two ranks at work on one page must share it
    TAKE_ALWAYS
};

// MESSAGE_FETCH is a list of these. A run lies within one block.
struct page_request {
    uint64_t first;
    uint16_t count;
    uint8_t take;
    bool copy;      // if the pages are not taken
    bool subscribe; // to such a copy
    bool claim;     // if they are
};

enum outcome { OUTCOME_KEPT, OUTCOME_REDIRECTED, OUTCOME_LENT, OUTCOME_SUBSCRIBED, OUTCOME_GIVEN };

// MESSAGE_PAGES and MESSAGE_GIFT are lists of these, each followed by its pages' contents, if any.
struct page_reply {
    uint64_t first;
    uint16_t count;
    uint16_t home; // as far as the sender knows
    uint8_t outcome;
    bool has_contents; // zeros otherwise
    bool claim;
};

void home_init(void);

// Backs untouched pages at home with zeros, or with `contents`.
void home_populate(struct range numbers, const void *contents, bool claim);

// Appends to `gift` those pages of a block that are free to move, and makes `to` their home. False if there are none.
bool home_give(struct range numbers, bool even_claimed, int to, struct buffer *gift);
