// The home's side: answers requests for pages, and gives pages away. Needs the engine's lock.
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

enum outcome { OUTCOME_KEPT, OUTCOME_REDIRECTED, OUTCOME_LENT, OUTCOME_LASTING, OUTCOME_SUBSCRIBED, OUTCOME_GIVEN };

// MESSAGE_FETCH is a list of these, for at most a block's worth of pages. A run lies within one block.
struct page_request {
    uint64_t first;
    uint16_t count;
    uint8_t take;
    uint8_t otherwise; // the outcome for pages that are not taken
    bool claim;        // those that are
    bool brief;        // a subscription
};

// MESSAGE_PAGES and MESSAGE_GIFT are the number of pages that follow as cargo, and a list of these. Given pages are
// cargo; the contents of a copy follow its entry.
struct page_reply {
    uint64_t first;
    uint16_t count;
    uint16_t home;   // as far as the sender knows
    uint16_t reader; // whom the receiver owes a notice
    uint8_t outcome;
    bool has_contents : 1; // zeros otherwise
    bool claim : 1;
    bool crowded : 1; // there are other subscribers
};

void home_init(void);

// Makes this rank the home of pages that it has just filled.
void home_adopt(struct range numbers, bool claim);

// Backs ABSENT pages at home with `contents`, or else with zeros or what was stored.
void home_populate(struct range numbers, const void *contents, bool claim);

// Gives `to` those pages of a block that are free to move. False if there are none.
bool home_give(struct range numbers, bool even_claimed, int to);
