#include "memory/fault.h"

#include "base/private_heap.h"
#include "base/settings.h"
#include "memory/budget.h"
#include "memory/cache.h"
#include "memory/coherence.h"
#include "memory/directory.h"
#include "memory/fetch.h"
#include "memory/footprint.h"
#include "memory/plans.h"
#include "memory/promises.h"
#include "os/signals.h"
#include "trace/counters.h"
#include "trace/traffic.h"

// Misses in one block and epoch bring single pages at first, then groups, then the whole block. That serves forward,
// backward and strided sweeps alike. Pages that are missed again and again are probably a halo, and come singly for
// longer, so that their neighbours are not subscribed to in vain.
enum { GROUP_PAGES = 16, MISSES_FOR_GROUP = 4, MISSES_FOR_BLOCK = 8, HALO_FACTOR = 4 };

// Serial code may well pass over an array several times; a team should not lose a block that it still needs.
enum { OUSTINGS_TOLERATED_ALONE = 8 };

#define NULL_PAGE_BYTES (64 * KIB)

static bool continues_sweep(uintptr_t number, struct range extent) {
    uintptr_t before = number - GROUP_PAGES;
    uintptr_t after = number + GROUP_PAGES;
    return (range_holds(extent, before) && block_of(before)->misses >= MISSES_FOR_BLOCK) ||
           (range_holds(extent, after) && block_of(after)->misses >= MISSES_FOR_BLOCK);
}

static size_t pages_to_read_ahead(uintptr_t number, struct range extent) {
    const struct page *page = page_at(number);
    struct block *block = block_of(number);
    if (page->state == ABSENT && page_is_home(page) && (thread_role != ROLE_TEAM || job.ranks == 1)) {
        return BLOCK_PAGES;
    }
    if (block->misses == 0 && continues_sweep(number, extent)) {
        block->misses = MISSES_FOR_BLOCK;
    }
    block->misses += block->misses < UINT8_MAX;
    int misses =
        page->subscribers != NULL || page_is_subscribed(page) || cache_habit(number, GROUP_PAGES) == MISSED_OFTEN
            ? block->misses / HALO_FACTOR
            : block->misses;
    if (misses < MISSES_FOR_GROUP) {
        return 1;
    }
    // Two ranks that meet in a block must not keep taking all of it from each other.
    return misses < MISSES_FOR_BLOCK || page->departure == STOLEN ? GROUP_PAGES : BLOCK_PAGES;
}

static struct wish wish_for(uintptr_t number, bool writing, struct range extent, size_t window) {
    uintptr_t start = round_down(number, window);
    struct wish wish = {.numbers = range_overlap(extent, (struct range){start, start + window}), .together = window};
    bool in_team = thread_role == ROLE_TEAM;
    if (writing) {
        // A subscription keeps a page from moving, which is too much harm for a guess as wide as a block.
        wish.copy = window == BLOCK_PAGES ? COPY_NONE : COPY_TO_WRITE;
        wish.take = window > 1 ? TAKE_IDLE : TAKE_UNCLAIMED;
    } else if (in_team || window == 1) {
        bool has_room = residency.home_pages * PAGE_BYTES < budget_for_home();
        wish.copy = COPY_AS_USED;
        wish.take = window > 1 && has_room ? TAKE_UNCLAIMED : TAKE_NEVER;
    }
    wish.claim = in_team && wish.take != TAKE_NEVER;
    return wish;
}

static void bring(uintptr_t number, bool writing, struct range extent) {
    bool learning = thread_role == ROLE_TEAM && job.ranks > 1 && plans_note_miss(number, writing);
    size_t window = learning ? 1 : pages_to_read_ahead(number, extent);
    bool thrashing = block_of(number)->oustings > (thread_role == ROLE_TEAM ? 0 : OUSTINGS_TOLERATED_ALONE);
    while (!page_allows(page_at(number), writing)) {
        struct wish wish = wish_for(number, writing, extent, window);
        size_t received = fetch(&wish, 1);
        if (thrashing) {
            budget_relax(received * PAGE_BYTES);
        }
        window = min_size(window, GROUP_PAGES);
    }
}

// Returns whether a promise binds the fault, and has then resolved it. The optimiser may add a load whose value is
// never used. Its home may be past the barrier, and must not notice.
static bool resolve_under_promise(uintptr_t number, bool writing) {
    engine_lock();
    engine_note_disturbance();
    bool binding = promises_hold();
    if (binding && writing) {
        fail(
            "a loop wrote the page at %p, but its may-set lacks it. Please report it; OUTGROW_OVERLAP=never avoids it.",
            (void *)page_bytes(number));
    }
    while (binding && !page_allows(page_at(number), false)) {
        fetch(&(struct wish){.numbers = {number, number + 1}, .copy = COPY_BORROW, .together = 1}, 1);
    }
    engine_unlock();
    return binding;
}

static void resolve(uintptr_t number, bool writing) {
    if (thread_role == ROLE_TEAM && settings.overlap != OVERLAP_NEVER && resolve_under_promise(number, writing)) {
        return;
    }
    footprint_apply_pending();
    engine_lock();
    if (!page_allows(page_at(number), writing)) {
        bring(number, writing, arena_extent(number));
    }
    engine_unlock();
}

bool fault_resolve(uintptr_t address, bool writing) {
    if (!arena_may_fault((void *)address) || engine_locked_here()) {
        evaluation_abandon();
        return false;
    }
    counters.faults++;
    TRACE(traffic_begin_page_wait());
    TRACE(traffic_note_fault(address, writing, signals_faulting_instruction));
    resolve(page_number(address), writing);
    TRACE(traffic_end_page_wait());
    return true;
}

const char *fault_explain(uintptr_t address) {
    if (address < NULL_PAGE_BYTES) {
        return "null pointer";
    }
    if (range_holds(STACK_ADDRESSES, address)) {
        return "stack overflow; raise `ulimit -s` for serial code, or OMP_STACKSIZE for parallel regions";
    }
    if (range_holds(PRIVATE_ADDRESSES, address)) {
        return "a bad pointer, or one to memory that the C library allocated on another rank; copy such data into "
               "memory from malloc";
    }
    return NULL;
}
