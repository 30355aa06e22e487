// The bytes in which a page differs from its twin.
//
// A diff is the page's number, a 64-bit mask of its changed lines, and for each such line of 64 bytes a 64-bit mask
// of the changed bytes followed by the whole line.
#pragma once

#include "base/buffer.h"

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

// Returns null if nothing changed; otherwise the diff, valid until the next call, and the twin is brought up to date.
// Other threads may be writing the page: the diff and the twin get the same reading of each line.
struct diff *diff_make(uint64_t page, const char *bytes, char *twin);

const struct diff *diff_read(struct reader *reader);

// `contended` says that another thread may be writing bytes next to the changed ones.
void diff_apply(const struct diff *diff, char *bytes, bool contended);
