#include "openmp/block_writes.h"

#include "memory/directory.h"
#include "memory/footprint.h"
#include "memory/range_set.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "net/exchange.h"
#include "openmp/team.h"
#include "trace/activity.h"

#include <errno.h>
#include <stdlib.h>

struct block_write {
    char *to;
    const char *from; // null for a fill
    int value;
    size_t size;
};

struct part {
    struct range offsets;
    int64_t rank;
};

// The arguments of the region that does the work.
struct order {
    struct block_write write;
    size_t count; // zero for equal parts
    struct part parts[];
};

static void report_home_pages(const void *raw_write) {
    const struct block_write *write = raw_write;
    uintptr_t start = (uintptr_t)write->to;
    if (team_local_index() == 0) {
        engine_lock();
        struct range held =
            directory_span_at_home((struct range){page_number(start) + 1, page_number(start + write->size)});
        engine_unlock();
        if (range_length(held) > 0) {
            held = page_addresses(held);
            BUFFER_PUSH(team_contribution(), struct part, {held.start - start, held.end - start}, job.rank);
        }
    }
    team_gather(true);
}

// Follows the present homes if they hold most of the bytes, one block each.
static void append_parts(struct buffer *order, size_t size) {
    struct buffer parts = {0};
    for (const struct parcel *parcel = exchange_next(PARCEL_PARTIALS, NULL); parcel != NULL;
         parcel = exchange_next(PARCEL_PARTIALS, parcel)) {
        buffer_append(&parts, parcel->contents.next, parcel->contents.left);
    }
    struct part *all = BUFFER_ITEMS(&parts, struct part);
    size_t count = BUFFER_COUNT(&parts, struct part);
    if (count > 0) {
        qsort(all, count, sizeof *all, range_order);
    }
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        held += range_length(all[i].offsets);
        all[i].offsets =
            (struct range){i == 0 ? 0 : all[i].offsets.start, i + 1 < count ? all[i + 1].offsets.start : size};
    }
    if (held > size - (size / 8) && held <= size + (size / 8)) {
        BUFFER_ITEMS(order, struct order)->count = count;
        buffer_append(order, all, parts.size);
    }
    buffer_free(&parts);
}

static struct range share_of(struct range whole, int index, int shares) {
    size_t length = range_length(whole);
    size_t each = round_up((length / (size_t)shares) + 1, 64);
    return (struct range){whole.start + min_size((size_t)index * each, length),
                          whole.start + min_size((size_t)(index + 1) * each, length)};
}

static struct range own_offsets(const struct order *order) {
    for (size_t i = 0; i < order->count; i++) {
        if (order->parts[i].rank == job.rank) {
            return share_of(order->parts[i].offsets, team_local_index(), team_threads_here());
        }
    }
    return order->count > 0 ? (struct range){0} : share_of((struct range){0, order->write.size}, self.id, self.size);
}

static void touches(const void *raw_write, int64_t first, int64_t last) {
    const struct block_write *write = raw_write;
    outgrow_touch(TOUCH_VARIES | TOUCH_WRITES, (int64_t)write->to + first, last - first + 1, 0, NULL);
    if (write->from != NULL) {
        outgrow_touch(TOUCH_VARIES, (int64_t)write->from + first, last - first + 1, 0, NULL);
    }
}

static void write_own_part(const void *raw_order) {
    static struct loop_site site;
    const struct order *order = raw_order;
    const struct block_write *write = &order->write;
    struct range own = own_offsets(order);
    int64_t last = (int64_t)own.end - 1;
    footprint_expect((struct footprint){&site, touches, write, {(int64_t)own.start, last, 1, 1, last}},
                     team_threads_here());
    writes_note_unproven();
    if (write->from == NULL) {
        memset(write->to + own.start, write->value, range_length(own));
    } else {
        memcpy(write->to + own.start, write->from + own.start, range_length(own));
    }
    footprint_forget();
}

static bool is_movable(const char *bytes, size_t size) {
    uintptr_t first = page_number((uintptr_t)bytes);
    return !page_is_stack(first) && range_holds(arena_extent(first), page_number((uintptr_t)bytes + size - 1));
}

static size_t split(uintptr_t site, struct block_write write) {
    if (!team_may_split_serial_work() || !is_movable(write.to, write.size)) {
        return write.size;
    }
    int saved_errno = errno;
    team_fork(site, report_home_pages, &write, sizeof write);
    struct buffer order = {0};
    BUFFER_PUSH(&order, struct order, write, 0);
    append_parts(&order, write.size);
    team_fork(site, write_own_part, order.bytes, order.size);
    buffer_free(&order);
    writes_note_unproven(); // as before the forks
    errno = saved_errno;
    return 0;
}

size_t outgrow_split_fill(char *to, long value, size_t size) {
    return split(CALL_SITE, (struct block_write){to, NULL, (int)value, size});
}

size_t outgrow_split_copy(char *to, const char *from, size_t size) {
    bool apart = (uintptr_t)to - (uintptr_t)from >= size && (uintptr_t)from - (uintptr_t)to >= size;
    return apart && is_movable(from, size) ? split(CALL_SITE, (struct block_write){to, from, 0, size}) : size;
}
