// A buffer of struct range, in which ranges less than `gap` apart count as one.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

#include <stdbool.h>

// Joins the range to the last one if it can. That keeps a sweep in either direction down to one entry.
void range_set_add(struct buffer *set, struct range range, size_t gap);

// Sorts and joins all of them.
void range_set_normalise(struct buffer *set, size_t gap);

// Turns addresses into the numbers of their pages, and normalises them.
void range_set_to_pages(struct buffer *set);

// For a normalised set.
static inline bool range_set_meets(const struct buffer *set, struct range range) {
    const struct range *first = BUFFER_ITEMS(set, struct range);
    for (size_t count = BUFFER_COUNT(set, struct range); count > 0;) {
        const struct range *middle = first + (count / 2);
        if (middle->end <= range.start) {
            first = middle + 1;
            count -= (count / 2) + 1;
        } else if (middle->start >= range.end) {
            count /= 2;
        } else {
            return true;
        }
    }
    return false;
}

// For qsort, of ranges or of structs that begin with one.
int range_order(const void *one, const void *other);
