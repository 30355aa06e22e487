// Carries changes from twinned pages to their homes and subscribers. Needs the engine's lock.
#pragma once

#include "base/units.h"
#include "net/exchange.h"

#include <stdbool.h>

void updates_init(void);

// Lets threads write the CLEAN pages among these, and returns their number. If the twins have outgrown their budget,
// that takes a release.
size_t updates_allow_writes(struct range numbers);

// Sends all changes, and waits until every rank concerned has applied them.
void updates_release(void);

// For a page that is about to go: protects it, queues its changes and makes it CLEAN. Then call updates_deliver.
void updates_retire(struct range numbers);
void updates_deliver(void);

// A change to a copy goes to the home, which takes a second exchange to pass it on if the page has other subscribers.
// The writer asks for that. It learns of a second subscriber within two barriers, and the newcomer asks until then.
void updates_announce_crowding(uintptr_t number);
void updates_note_joined_crowd(void);
bool updates_is_newcomer(void);
bool updates_pass_barrier_as_newcomer(void);

// Starts the changes to these pages on their way, as a release would, but does not wait.
void updates_send_early(const struct buffer *page_ranges);

// Posts all changes to the next exchange. Returns whether a second one is needed.
bool updates_post(bool may_broadcast);

// While no thread of the program runs here. Posts what this rank, as home, has to pass on, and returns whether there
// was any.
bool updates_apply_parcels(enum parcel_kind kind);
