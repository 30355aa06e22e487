#include "memory/shared_heap.h"

#include "base/heap.h"
#include "memory/budget.h"
#include "memory/coherence.h"
#include "memory/spares.h"
#include "memory/twins.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "net/exchange.h"

#include <stdatomic.h>

#define LARGE_BYTES (256 * KIB)
#define STALE_LIMIT (8 * MIB)

struct heap_question {
    uint64_t address;
    uint64_t free_it;
};

static struct heap heap;
static fill_function *fill_elsewhere;
static atomic_bool purge_due;
static atomic_bool closed;
static size_t named_bytes;

static void purge_soon(void) {
    purge_due = true;
    if (thread_role == ROLE_SERIAL) {
        writes_note_unproven();
        writes_hand_in();
        engine_lock();
        coherence_barrier(); // the other ranks are waiting in one
        engine_unlock();
        writes_note_unproven();
    }
}

static struct allocation allocate_anew(size_t size, size_t alignment, bool zeroed) {
    // Clearing stale pages would draw them all to this rank; purged ones are zeros for nothing.
    if (size >= LARGE_BYTES && heap.stale_bytes > 0 &&
        (heap_would_grow(&heap, size) ? heap.stale_bytes > STALE_LIMIT : zeroed)) {
        purge_soon();
    }
    return heap_allocate(&heap, size, alignment);
}

static void update_budget(void) {
    if (job.rank == 0) {
        budget_note_data(arena_global_bytes() + named_bytes + heap.live_bytes - spares_bytes());
    } else {
        budget_note_own_heap(heap.live_bytes - spares_bytes());
    }
}

void *shared_allocate(size_t size, size_t alignment, bool zeroed) {
    struct allocation allocation = {spares_take(&heap, size, alignment), false};
    if (allocation.address == NULL) {
        allocation = allocate_anew(size, alignment, zeroed);
    }
    update_budget();
    if (zeroed && !allocation.zeroed && allocation.address != NULL) {
        memset(allocation.address, 0, size >= LARGE_BYTES ? fill_elsewhere(allocation.address, 0, size) : size);
    }
    return allocation.address;
}

// Returns the size, or zero for an address that is not allocated.
static size_t answer(struct heap_question question) {
    if (!range_holds(heap.addresses, question.address)) {
        return 0;
    }
    void *address = (void *)question.address;
    size_t size = heap_usable_size(&heap, address);
    if (size > HEAP_SMALL_LIMIT && spares_include(address)) {
        return 0;
    }
    if (question.free_it && shared_heap_freeing != NULL) {
        shared_heap_freeing(address);
    }
    return !question.free_it || spares_keep(&heap, address, size) || heap_free(&heap, address) ? size : 0;
}

static void on_question(struct message *message) {
    engine_answer(message->from, answer(READ(&message->body, struct heap_question)));
}

static size_t ask_owner(void *address, bool free_it) {
    struct heap_question question = {(uintptr_t)address, free_it};
    int owner = arena_first_home(page_number((uintptr_t)address));
    size_t size = 0;
    if (owner == job.rank) {
        size = answer(question);
    } else {
        engine_lock();
        coherence_release(); // or this rank's last writes could land on the memory's next user
        struct buffer message = message_begin(MESSAGE_HEAP);
        buffer_append(&message, &question, sizeof question);
        size = engine_ask(owner, &message);
        engine_unlock();
    }
    if (size == 0) {
        fail("free() or realloc() got %p, which malloc() did not return, or which is free already", address);
    }
    return size;
}

size_t shared_usable_size(void *address) { return ask_owner(address, false); }

size_t shared_room(const void *address, size_t wanted) {
    return range_holds(heap.addresses, (uintptr_t)address) ? heap_room(&heap, address, wanted) : wanted;
}

void shared_free(void *address) {
    if (!closed) {
        ask_owner(address, true);
    }
}

void shared_heap_post_purge(void) {
    if (!atomic_exchange(&purge_due, false)) {
        return;
    }
    struct buffer runs = {0};
    for (struct range run = heap_withdraw_stale(&heap); run.end != 0; run = heap_withdraw_stale(&heap)) {
        buffer_append(&runs, &run, sizeof run);
    }
    exchange_post(TO_EVERYONE, PARCEL_PURGE, &runs);
}

static void purge(struct range addresses) {
    struct range numbers = {page_number(addresses.start), page_number(addresses.end)};
    for (size_t i = twin_count(); i > 0; i--) {
        if (range_holds(numbers, twin_at(i - 1)->page)) {
            twin_discard(twin_at(i - 1)->page);
        }
    }
    directory_forget(numbers);
}

void shared_heap_apply_purges(void) {
    for (const struct parcel *parcel = exchange_next(PARCEL_PURGE, NULL); parcel != NULL;
         parcel = exchange_next(PARCEL_PURGE, parcel)) {
        for (struct reader runs = parcel->contents; runs.left > 0;) {
            struct range addresses = READ(&runs, struct range);
            purge(addresses);
            if (parcel->from == job.rank) {
                heap_return_zeroed(&heap, addresses);
            }
        }
    }
}

void shared_heap_init(fill_function *fill) {
    fill_elsewhere = fill;
    heap_init(&heap, arena_heap_of(job.rank, job.ranks), LONG_SLABS);
    budget_note_data(arena_global_bytes());
    engine_on(MESSAGE_HEAP, on_question);
}

void shared_heap_close(void) { closed = true; }

void shared_heap_count_named(size_t bytes) {
    named_bytes += bytes;
    update_budget();
}

static void append_fact(void *facts, struct heap_fact fact) { buffer_append(facts, &fact, sizeof fact); }

struct buffer shared_heap_describe(void) {
    struct buffer facts = {0};
    spares_free(&heap);
    heap_describe(&heap, append_fact, &facts);
    return facts;
}

void shared_heap_learn(struct reader facts) {
    while (facts.left > 0) {
        heap_learn(&heap, READ(&facts, struct heap_fact));
    }
    update_budget();
}
