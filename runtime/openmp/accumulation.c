#include "openmp/accumulation.h"

#include "base/buffer.h"
#include "base/units.h"
#include "memory/coherence.h"
#include "memory/tokens.h"
#include "memory/writes.h"
#include "trace/trace.h"

enum { MOST_UPDATES = 1 << 16, MOST_TARGETS = 8, RECENT_BITS = 12 };

struct update {
    update_function *make;
    void *address;
    struct operands operands;
};

// What one place in the program has updated: usually part of one array.
struct target {
    update_function *make;
    struct range addresses;
};

PER_THREAD uintptr_t outgrow_unsettled_start, outgrow_unsettled_end;

static PER_THREAD struct buffer updates;
static PER_THREAD const void *lock_name; // null, which names the token of the atomics
static PER_THREAD struct target targets[MOST_TARGETS];
static PER_THREAD size_t target_count;
static PER_THREAD uintptr_t latest_site;
static PER_THREAD struct buffer recent; // for a hash of an address: the place of its last update

void outgrow_settle(void) {
    if (updates.size == 0) {
        return;
    }
    TRACE(trace_begin_lock(latest_site));
    token_acquire((uintptr_t)lock_name);
    TRACE(trace_got_lock(true));
    for (size_t i = 0; i < BUFFER_COUNT(&updates, struct update); i++) {
        const struct update *update = &BUFFER_ITEMS(&updates, struct update)[i];
        update->make(update->address, &update->operands);
    }
    writes_note_unproven();
    TRACE(trace_leave_critical());
    token_release((uintptr_t)lock_name, true);
    updates.size = target_count = 0;
    outgrow_unsettled_start = outgrow_unsettled_end = 0;
}

void outgrow_settle_if_touched(uintptr_t start, uintptr_t end) {
    for (size_t i = 0; i < target_count; i++) {
        if (start < targets[i].addresses.end && targets[i].addresses.start < end) {
            outgrow_settle();
        }
    }
}

static struct range widened(struct range range, struct range by) {
    return range.end == 0 ? by : (struct range){min_size(range.start, by.start), max_size(range.end, by.end)};
}

static void note_target(update_function *make, struct range addresses) {
    size_t index = 0;
    while (index < target_count && index + 1 < MOST_TARGETS && targets[index].make != make) {
        index++;
    }
    if (index == target_count) {
        targets[target_count++] = (struct target){make, {0}};
    }
    targets[index].addresses = widened(targets[index].addresses, addresses);
    struct range all = widened((struct range){outgrow_unsettled_start, outgrow_unsettled_end}, addresses);
    outgrow_unsettled_start = all.start;
    outgrow_unsettled_end = all.end;
}

static uint16_t *recent_place_of(const void *address) {
    if (recent.size == 0) {
        memset(buffer_extend(&recent, sizeof(uint16_t) << RECENT_BITS), 0, sizeof(uint16_t) << RECENT_BITS);
    }
    return &BUFFER_ITEMS(&recent, uint16_t)[(uintptr_t)address / sizeof(int32_t) % (1 << RECENT_BITS)];
}

void outgrow_accumulate(const void *name, update_function *make, void *address, size_t size,
                        const struct operands *operands, int64_t sums) {
    if (name == NULL && (job.ranks == 1 || thread_role == ROLE_SERIAL)) {
        outgrow_settle();
        writes_note_unproven();
        make(address, operands);
        return;
    }
    if (name != lock_name || BUFFER_COUNT(&updates, struct update) == MOST_UPDATES) {
        outgrow_settle();
        lock_name = name;
    }
    size_t count = BUFFER_COUNT(&updates, struct update);
    uint16_t *place = recent_place_of(address);
    struct update *last = *place < count ? &BUFFER_ITEMS(&updates, struct update)[*place] : NULL;
    if (sums && last != NULL && last->address == address && last->make == make) {
        last->operands.words[0] += operands->words[0];
        return;
    }
    *place = (uint16_t)count;
    latest_site = CALL_SITE;
    BUFFER_PUSH(&updates, struct update, make, address, *operands);
    note_target(make, (struct range){(uintptr_t)address, (uintptr_t)address + size});
}
