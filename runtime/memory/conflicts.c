#include "memory/conflicts.h"

#include "memory/arena.h"
#include "memory/range_set.h"

#include <stdlib.h>

enum { NO_PART = -1 }; // reads that must conflict with every write

struct touch {
    struct range addresses;
    int part;
};

// Stacks are shared too, but writing to another rank's is slower than doing the work there.
static bool is_reachable(struct range addresses, bool written) {
    uintptr_t first = page_number(addresses.start);
    return range_holds(arena_extent(first), page_number(addresses.end - 1)) && !(written && page_is_stack(first));
}

void conflicts_add_part(struct conflict_check *check, int part, struct evaluation *evaluation) {
    check->hopeless |= evaluation->incomplete;
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        struct buffer *set = &evaluation->addresses[kind];
        bool written = (kind & TOUCH_WRITES) != 0;
        range_set_normalise(set, 1);
        for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
            struct range addresses = BUFFER_ITEMS(set, struct range)[i];
            check->hopeless |= !is_reachable(addresses, written);
            check->written_bytes += written ? range_length(addresses) : 0;
            BUFFER_PUSH(written ? &check->writes : &check->reads, struct touch, addresses,
                        (kind & TOUCH_STEERS) != 0 ? NO_PART : part);
        }
    }
}

// The writes are sorted and apart.
static bool meets_foreign_write(const struct buffer *writes, struct touch read) {
    const struct touch *all = BUFFER_ITEMS(writes, struct touch);
    size_t count = BUFFER_COUNT(writes, struct touch);
    size_t first = 0;
    for (size_t end = count; first < end;) {
        size_t middle = (first + end) / 2;
        if (all[middle].addresses.end <= read.addresses.start) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < count && all[first].addresses.start < read.addresses.end; first++) {
        if (all[first].part != read.part) {
            return true;
        }
    }
    return false;
}

bool conflicts_absent(struct conflict_check *check) {
    struct touch *writes = BUFFER_ITEMS(&check->writes, struct touch);
    size_t count = BUFFER_COUNT(&check->writes, struct touch);
    bool absent = !check->hopeless && count > 0;
    if (absent) {
        qsort(writes, count, sizeof *writes, range_order);
    }
    for (size_t i = 1; absent && i < count; i++) {
        absent = writes[i - 1].addresses.end <= writes[i].addresses.start;
    }
    for (size_t i = 0; absent && i < BUFFER_COUNT(&check->reads, struct touch); i++) {
        absent = !meets_foreign_write(&check->writes, BUFFER_ITEMS(&check->reads, struct touch)[i]);
    }
    buffer_free(&check->writes);
    buffer_free(&check->reads);
    return absent;
}
