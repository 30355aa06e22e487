// Controls which pages a thread may touch without a fault. Ranges are page-aligned addresses; callers hold the
// engine's lock.
#pragma once

#include "base/settings.h"
#include "base/units.h"

struct page_backend {
    // Takes charge of a range and empties it: every access faults.
    void (*manage)(struct range addresses);
    // Fills empty pages, with zeros if `contents` is null. No other thread can see one half filled.
    void (*install)(struct range addresses, const void *contents, bool writable);
    void (*set_writable)(struct range addresses, bool writable);
    // Empties pages again.
    void (*remove)(struct range addresses);
    // Null if the system cannot. Hands the memory behind `from` over to empty pages, which become writable, without
    // copying it. Returns how many bytes it got through: the kernel keeps pages that are pinned or shared.
    size_t (*move)(struct range from, uintptr_t to);
    // Lets `move` fill a range that is not managed.
    void (*admit)(struct range addresses);
};

extern const struct page_backend *pages;

void pages_open(enum page_backend_choice choice);

// Each returns null if this system does not allow it.
const struct page_backend *pages_by_userfaultfd(void);
const struct page_backend *pages_by_mprotect(void);
