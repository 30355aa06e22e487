#include "memory/coherence.h"

#include "memory/cache.h"
#include "memory/promises.h"
#include "memory/readers.h"
#include "memory/shared_heap.h"
#include "memory/spill.h"
#include "memory/tokens.h"
#include "memory/updates.h"
#include "memory/writes.h"
#include "net/engine.h"
#include "net/exchange.h"
#include "trace/counters.h"

PER_THREAD enum role thread_role;
PER_THREAD bool thread_is_alone;

enum { MAY_NEED_RELAY = 1 };

static bool outsider_running;

void coherence_note_outsider(bool running) { outsider_running = running; }

bool coherence_is_alone(void) { return thread_is_alone && !outsider_running; }

void coherence_release(void) {
    spill_finish();
    readers_send_notices();
    updates_release();
    readers_await_notices();
}

void coherence_acquire(void) { cache_return_borrowed(); }

// Returns whether a second exchange must pass changes on.
static bool post_changes(void) {
    tokens_before_barrier();
    spill_finish();
    if (!promises_made()) {
        shared_heap_post_purge();
    }
    bool needs_relay = false;
    if (outsider_running) {
        coherence_release();
    } else {
        needs_relay = updates_post(!promises_made());
    }
    needs_relay |= updates_pass_barrier_as_newcomer();
    writes_forget();
    readers_post_notices();
    return needs_relay;
}

// Likewise, for any rank.
static bool deliver_changes(bool needs_relay) {
    unsigned own = needs_relay ? MAY_NEED_RELAY : 0;
    unsigned all = promises_made() ? exchange_finish() : exchange_run(own | SOME_RANK_DID_NOT);
    bool weak = (all & SOME_RANK_DID_NOT) == 0;
    if (weak) {
        REQUIRE(!needs_relay);
        exchange_with_neighbours();
        counters.weak_barriers++;
    } else if ((all & SOME_RANK_PROMISED) != 0) {
        all |= exchange_run(own);
    }
    promises_close(weak);
    return (all & MAY_NEED_RELAY) != 0;
}

void coherence_barrier(void) {
    thread_is_alone = true;
    if (!promises_made()) {
        exchange_clear();
    }
    bool needs_relay = post_changes();
    cache_hold_subscriptions(true);
    needs_relay = deliver_changes(needs_relay);
    bool has_relays = updates_apply_parcels(PARCEL_UPDATES);
    REQUIRE(needs_relay || !has_relays);
    if (needs_relay) {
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
    thread_is_alone = false;
}
