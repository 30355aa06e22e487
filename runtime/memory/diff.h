// The bytes in which a page differs from its twin.
//
// A diff is the page's number, a 64-bit mask of its changed lines, and for each such line of 64 bytes a 64-bit mask
// of the changed bytes followed by the whole line.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

#include <stdbool.h>
#include <stdint.h>

struct diff {
    uint64_t page : 63;
    uint64_t final : 1; // it comes from the home, so it is not to be passed on
    uint64_t lines;
    struct diff_line {
        uint64_t changed;
        char bytes[64];
    } changes[];
};

static inline size_t diff_size(const struct diff *diff) {
    return sizeof *diff + ((size_t)__builtin_popcountl(diff->lines) * sizeof diff->changes[0]);
}

// The addresses from the first changed byte to the last.
static inline struct range diff_extent(const struct diff *diff) {
    uintptr_t page = diff->page * PAGE_BYTES;
    if (diff->lines == 0) {
        return (struct range){page, page + 1};
    }
    size_t before = (64 * (size_t)__builtin_ctzl(diff->lines)) + (size_t)__builtin_ctzl(diff->changes[0].changed);
    size_t after = (64 * (size_t)__builtin_clzl(diff->lines)) +
                   (size_t)__builtin_clzl(diff->changes[__builtin_popcountl(diff->lines) - 1].changed);
    return (struct range){page + before, page + PAGE_BYTES - after};
}

// Returns null if nothing changed; otherwise the diff, valid until the next call, and the twin is brought up to date.
// Other threads may be writing the page: the diff and the twin get the same reading of each line.
struct diff *diff_make(uint64_t page, const char *bytes, char *twin);

const struct diff *diff_read(struct reader *reader);

// `contended` says that another thread may be writing bytes next to the changed ones.
void diff_apply(const struct diff *diff, char *bytes, bool contended);
