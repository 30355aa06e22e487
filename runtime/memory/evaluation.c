#include "memory/evaluation.h"

#include "memory/arena.h"
#include "memory/budget.h"
#include "memory/range_set.h"

#include <setjmp.h>

// Bounds the work on a footprint that has read nonsense.
enum { MAX_STEPS = 1 << 24, MAX_RANGES = 1 << 18 };

static PER_THREAD struct evaluation *current;
static PER_THREAD sigjmp_buf *escape;

void evaluation_abandon(void) {
    if (current != NULL) {
        current->incomplete = true;
        siglongjmp(*escape, 1);
    }
}

static void take_step(void) {
    if (++current->steps > MAX_STEPS) {
        evaluation_abandon();
    }
}

// The entries of a table point into a few stretches in turn.
static bool joins_recent_range(const struct buffer *set, struct range range) {
    enum { RECENT = 8 };
    size_t count = BUFFER_COUNT(set, struct range);
    for (size_t i = count; i > 0 && i + RECENT > count; i--) {
        struct range *known = &BUFFER_ITEMS(set, struct range)[i - 1];
        if (range.start < known->end + PAGE_BYTES && known->start < range.end + PAGE_BYTES) {
            *known = (struct range){min_size(known->start, range.start), max_size(known->end, range.end)};
            return true;
        }
    }
    return false;
}

static void enumerate(struct buffer *set, struct range first, const struct dimension *dimensions, size_t rank) {
    if (rank == 0) {
        take_step();
        if (!joins_recent_range(set, first)) {
            buffer_append(set, &first, sizeof first);
        }
        if (BUFFER_COUNT(set, struct range) > MAX_RANGES) {
            range_set_normalise(set, PAGE_BYTES);
            if (BUFFER_COUNT(set, struct range) > MAX_RANGES / 2) {
                evaluation_abandon();
            }
        }
        return;
    }
    for (int64_t i = 0; i < dimensions[rank - 1].count; i++) {
        uintptr_t offset = (uintptr_t)i * (uintptr_t)dimensions[rank - 1].stride;
        enumerate(set, (struct range){first.start + offset, first.end + offset}, dimensions, rank - 1);
    }
}

static bool is_plausible(int64_t distance) {
    int64_t limit = (int64_t)((2 * budget_data()) + (16 * MIB));
    return -limit <= distance && distance <= limit;
}

// Makes the strides positive and sorts them. False if one reaches further than any array could.
static bool normalise(uintptr_t *start, struct dimension *dimensions, int64_t rank) {
    for (int64_t i = 0; i < rank; i++) {
        struct dimension next = dimensions[i];
        int64_t reach = 0;
        if (__builtin_mul_overflow(next.stride, next.count - 1, &reach) || !is_plausible(reach)) {
            return false;
        }
        *start += reach < 0 ? (uintptr_t)reach : 0;
        next.stride = reach == 0 ? 0 : reach < 0 ? -next.stride : next.stride;
        int64_t place = i;
        for (; place > 0 && dimensions[place - 1].stride > next.stride; place--) {
            dimensions[place] = dimensions[place - 1];
        }
        dimensions[place] = next;
    }
    return true;
}

void outgrow_touch(int64_t flags, int64_t base, int64_t size, int64_t rank, struct dimension *dimensions) {
    take_step();
    bool empty = size == 0;
    for (int64_t i = 0; i < rank; i++) {
        empty |= dimensions[i].count <= 0;
    }
    if (empty) {
        return;
    }
    uintptr_t start = (uintptr_t)base;
    if (size < 0 || !is_plausible(size) || !normalise(&start, dimensions, rank) || start >= ADDRESS_LIMIT) {
        current->incomplete = true;
        return;
    }
    // A gap of less than a page saves nothing.
    for (; rank > 0 && dimensions->stride < size + (int64_t)PAGE_BYTES; dimensions++, rank--) {
        size += dimensions->stride * (dimensions->count - 1);
    }
    enumerate(&current->addresses[flags], (struct range){start, start + (size_t)size}, dimensions, (size_t)rank);
}

void outgrow_require_positive(int64_t value) { current->incomplete |= value <= 0; }

void evaluate(footprint_function *function, const void *captures, struct iterations iterations,
              struct evaluation *result) {
    // A fault in one evaluation may start another.
    struct evaluation *outer = current;
    sigjmp_buf *outer_escape = escape;
    sigjmp_buf here;
    current = result;
    escape = &here;
    if (sigsetjmp(here, 0) == 0) {
        for (int64_t chunk = 0; chunk < iterations.chunks; chunk++) {
            int64_t offset = chunk * iterations.stride;
            int64_t last = iterations.last + offset;
            function(captures, iterations.first + offset, last < iterations.limit ? last : iterations.limit);
            take_step();
        }
    }
    current = outer;
    escape = outer_escape;
}

void evaluation_free(struct evaluation *evaluation) {
    for (size_t kind = 0; kind < TOUCH_KINDS; kind++) {
        buffer_free(&evaluation->addresses[kind]);
    }
}

struct buffer evaluation_writes(struct evaluation *evaluation) {
    struct buffer written = {0};
    for (int kind = 0; kind < TOUCH_KINDS; kind++) {
        if ((kind & TOUCH_WRITES) != 0) {
            buffer_append(&written, evaluation->addresses[kind].bytes, evaluation->addresses[kind].size);
        }
    }
    range_set_normalise(&written, 1);
    for (int kind = TOUCH_STEERS; kind < TOUCH_KINDS; kind++) {
        const struct buffer *set = &evaluation->addresses[kind];
        for (size_t i = 0; i < BUFFER_COUNT(set, struct range); i++) {
            evaluation->incomplete |= range_set_meets(&written, BUFFER_ITEMS(set, struct range)[i]);
        }
    }
    return written;
}
