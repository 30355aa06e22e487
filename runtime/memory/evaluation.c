#include "memory/evaluation.h"

#include "memory/arena.h"
#include "memory/budget.h"
#include "memory/range_set.h"

#include <setjmp.h>
#include <string.h>

// Bounds the work on a footprint that has read nonsense.
enum { MAX_STEPS = 1 << 24, MAX_RANGES = 1 << 18 };

enum { MAX_TILE_RANK = 4 };

struct rows {
    int64_t flags;
    struct range first;
    const struct dimension *dimensions; // by rising stride
    size_t rank;
};

struct progress {
    struct evaluation *result;
    struct rows tiles; // not listed yet, because the next report may lengthen them; none if their rank is zero
    struct dimension tile_dimensions[MAX_TILE_RANK];
    sigjmp_buf escape;
};

static PER_THREAD struct progress *current;

void evaluation_abandon(void) {
    if (current != NULL) {
        current->result->incomplete = true;
        siglongjmp(current->escape, 1);
    }
}

static void take_step(void) {
    if (++current->result->steps > MAX_STEPS) {
        evaluation_abandon();
    }
}

// A gap of less than a page saves nothing.
static bool join(struct range *known, struct range range) {
    bool near = range.start < known->end + PAGE_BYTES && known->start < range.end + PAGE_BYTES;
    if (near) {
        *known = (struct range){min_size(known->start, range.start), max_size(known->end, range.end)};
    }
    return near;
}

// The entries of a table point into a few stretches in turn.
static bool joins_recent_range(const struct buffer *set, struct range range) {
    enum { RECENT = 8 };
    size_t count = BUFFER_COUNT(set, struct range);
    for (size_t i = count; i > 0 && i + RECENT > count; i--) {
        if (join(&BUFFER_ITEMS(set, struct range)[i - 1], range)) {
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

static struct rows without_short_gaps(struct rows rows) {
    while (rows.rank > 0 && (size_t)rows.dimensions->stride < range_length(rows.first) + PAGE_BYTES) {
        rows.first.end += (size_t)(rows.dimensions->stride * (rows.dimensions->count - 1));
        rows.dimensions++;
        rows.rank--;
    }
    return rows;
}

static void list_rows(struct rows rows) {
    enumerate(&current->result->addresses[rows.flags], rows.first, rows.dimensions, rows.rank);
}

static void list_tiles(void) {
    if (current->tiles.rank > 0) {
        list_rows(without_short_gaps(current->tiles));
    }
}

// Tiles that lie side by side are listed as one, so that the work does not grow with tiles times rows.
static void add_tile(struct rows tile) {
    struct rows *tiles = &current->tiles;
    size_t bytes = tile.rank * sizeof *tile.dimensions;
    bool alike = tiles->rank == tile.rank && tiles->flags == tile.flags &&
                 memcmp(current->tile_dimensions, tile.dimensions, bytes) == 0;
    if (!alike || !join(&tiles->first, tile.first)) {
        list_tiles();
        *tiles = tile;
        tiles->dimensions = memcpy(current->tile_dimensions, tile.dimensions, bytes);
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
        current->result->incomplete = true;
        return;
    }
    struct rows rows =
        without_short_gaps((struct rows){flags, {start, start + (size_t)size}, dimensions, (size_t)rank});
    if (rows.rank > 0 && rows.rank <= MAX_TILE_RANK) {
        add_tile(rows);
    } else {
        list_rows(rows);
    }
}

void outgrow_require_positive(int64_t value) { current->result->incomplete |= value <= 0; }

void evaluate(footprint_function *function, const void *captures, struct iterations iterations,
              struct evaluation *result) {
    struct progress *outer = current; // a fault in one evaluation may start another
    struct progress progress;
    progress.result = result;
    progress.tiles.rank = 0;
    current = &progress;
    if (sigsetjmp(progress.escape, 0) == 0) {
        for (int64_t chunk = 0; chunk < iterations.chunks; chunk++) {
            int64_t offset = chunk * iterations.stride;
            int64_t last = iterations.last + offset;
            function(captures, iterations.first + offset, last < iterations.limit ? last : iterations.limit);
            take_step();
        }
        list_tiles();
    }
    current = outer;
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
