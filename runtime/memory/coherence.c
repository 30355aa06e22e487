#include "memory/coherence.h"

#include "memory/cache.h"
#include "memory/readers.h"
#include "memory/shared_heap.h"
#include "memory/tokens.h"
#include "memory/updates.h"
#include "net/engine.h"
#include "net/exchange.h"

PER_THREAD enum role thread_role;

enum { MAY_NEED_RELAY = 1 };

static bool outsider_running;

void coherence_note_outsider(bool running) { outsider_running = running; }

void coherence_release(void) {
    readers_send_notices();
    updates_release();
    readers_await_notices();
}

void coherence_acquire(void) { cache_return_borrowed(); }

void coherence_barrier(void) {
    exchange_clear();
    tokens_before_barrier();
    shared_heap_post_purge();
    // A change to a copy goes to the home, which may have to pass it on to a third rank.
    bool wrote_copies = false;
    if (outsider_running) {
        coherence_release();
    } else {
        wrote_copies = updates_post();
    }
    readers_post_notices();
    cache_hold_subscriptions(true);
    unsigned flags = exchange_run(wrote_copies && job.ranks > 2 ? MAY_NEED_RELAY : 0);
    updates_apply_parcels(PARCEL_UPDATES);
    if ((flags & MAY_NEED_RELAY) != 0) {
        exchange_run(0);
        updates_apply_parcels(PARCEL_RELAYED_UPDATES);
    }
    cache_hold_subscriptions(false);
    readers_apply_notices();
    shared_heap_apply_purges();
    coherence_acquire();
    engine_next_epoch();
    cache_review();
    engine_finish_sending();
}
