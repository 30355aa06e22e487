// Brings pages to this rank, as their home or as copies. Needs the engine's lock.
#pragma once

#include "memory/home.h"
#include "net/engine.h"

// What kind of copy to get of a page that is not taken.
enum copy {
    COPY_BORROW,
    COPY_NONE,    // for writing, but only what can be taken or is subscribed to already
    COPY_AS_USED, // borrowed at first; then a lasting copy, or a subscription if it is missed often
    COPY_TO_WRITE // a subscription, which also replaces a borrowed copy, and is made writable
};

struct wish {
    struct range numbers; // within one extent of the arena
    enum copy copy;
    enum take take;  // a page that is missed often is shared instead, if it is claimed
    bool claim;      // the pages that come to be at home
    size_t together; // how many pages are being missed with these
};

void fetch_init(void);

// Fulfils wishes, of which the first for a page counts, a few blocks' worth at a time, and returns how many pages and
// twins it took. Copies stop coming once they would push each other out, and pages may leave again meanwhile: the
// caller checks for what it needs.
size_t fetch(const struct wish *wishes, size_t count);

// Fetches a list of wishes, and frees it. First it claims the pages that are at home already, so that making room for
// one array cannot spill another, and renews the subscriptions among the others.
size_t fetch_and_claim(struct buffer *wishes);

// Handles MESSAGE_GIFT.
void fetch_accept_gift(struct message *message);
