#include "memory/range_set.h"

#include <stdlib.h>

void range_set_add(struct buffer *set, struct range range, size_t gap) {
    struct range *last = set->size == 0 ? NULL : (struct range *)(set->bytes + set->size) - 1;
    if (last != NULL && range.start < last->end + gap && last->start < range.end + gap) {
        *last = (struct range){min_size(last->start, range.start), max_size(last->end, range.end)};
    } else {
        buffer_append(set, &range, sizeof range);
    }
}

int range_order(const void *one, const void *other) {
    uintptr_t a = ((const struct range *)one)->start;
    uintptr_t b = ((const struct range *)other)->start;
    return (a > b) - (a < b);
}

// A footprint's regions are few, or come nearly in order, and then insertion beats qsort.
static void sort(struct range *ranges, size_t count) {
    enum { MOVES_FOR_EACH = 8 };
    size_t moves_left = MOVES_FOR_EACH * count;
    for (size_t sorted = 1; sorted < count; sorted++) {
        struct range next = ranges[sorted];
        size_t place = sorted;
        for (; place > 0 && ranges[place - 1].start > next.start; place--) {
            ranges[place] = ranges[place - 1];
        }
        ranges[place] = next;
        if (sorted - place > moves_left) {
            qsort(ranges, count, sizeof next, range_order);
            return;
        }
        moves_left -= sorted - place;
    }
}

void range_set_normalise(struct buffer *set, size_t gap) {
    size_t count = BUFFER_COUNT(set, struct range);
    if (count > 1) {
        sort(BUFFER_ITEMS(set, struct range), count);
        set->size = 0;
        for (size_t i = 0; i < count; i++) {
            range_set_add(set, BUFFER_ITEMS(set, struct range)[i], gap);
        }
    }
}

void range_set_to_pages(struct buffer *set) {
    for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
        struct range *range = &BUFFER_ITEMS(set, struct range)[i];
        *range = (struct range){range->start / PAGE_BYTES, (range->end + PAGE_BYTES - 1) / PAGE_BYTES};
    }
    range_set_normalise(set, 1);
}
