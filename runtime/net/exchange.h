// A barrier between ranks that carries parcels. All calls need the engine's lock.
//
// It is the dissemination barrier of Hensgen, Finkel and Manber: in round k a rank sends to the rank 2^k places on.
// Parcels ride along the binary digits of their distance, as in Bruck's all-to-all, so a rank sends log P messages
// however many partners it has. A large parcel that would need several hops goes directly, and only its announcement
// rides along.
#pragma once

#include "base/buffer.h"

enum parcel_kind {
    PARCEL_ANNOUNCEMENT,
    PARCEL_PROMISE,
    PARCEL_UPDATES,
    PARCEL_RELAYED_UPDATES,
    PARCEL_NOTICES,
    PARCEL_PURGE,
    PARCEL_FORK,
    PARCEL_PAUSE,
    PARCEL_PARTIALS
};

enum { TO_EVERYONE = -1 }; // the sender included

struct parcel {
    int from;
    int to;
    enum parcel_kind kind;
    struct reader contents;
};

void exchange_init(void);

// Takes over the buffer, whose size is a multiple of eight, for the next exchange.
void exchange_post(int to, enum parcel_kind kind, struct buffer *contents);

// Returns when every rank has called it and this rank's parcels are in. The result is all ranks' flags, or-ed.
unsigned exchange_run(unsigned flags);

// The same in two halves, between which handlers carry it on. The second may be repeated.
void exchange_begin(unsigned flags);
unsigned exchange_finish(void);

// Tells a rank, with the next exchange, that exchange_with_neighbours will bring it a message from this one.
void exchange_promise(int to);

// Follows an exchange on all ranks or none. It waits only for those that made a promise to this one, and what has been
// posted since must be for those that this one made a promise to.
void exchange_with_neighbours(void);

// Without the other ranks: delivers what this one has posted, which must all be for itself.
void exchange_run_alone(void);

// Steps through the delivered parcels of one kind, from null to null.
const struct parcel *exchange_next(enum parcel_kind kind, const struct parcel *previous);

// Frees the delivered parcels.
void exchange_clear(void);
