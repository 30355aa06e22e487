// Decides how long copies of other ranks' pages stay. Needs the engine's lock.
//
// A subscriber cannot see whether its threads still read a page, so a subscription is a lease: each update uses up
// credit. A footprint that names the page renews it. Otherwise the copy is dropped, and gets a longer lease if it is
// soon missed.
#pragma once

#include "base/units.h"

#include <stdbool.h>

// Called when a page has become BORROWED or subscribed.
void cache_admit(uintptr_t number);

// How an ABSENT page has been needed here. Soon means that updating it, and the pages that are missed `together` with
// it, would have cost less than fetching them again. Often is soon twice in a row.
enum habit { NEVER_MISSED, MISSED_BEFORE, MISSED_SOON, MISSED_OFTEN };
enum habit cache_habit(uintptr_t number, size_t together);

void cache_renew(uintptr_t number);

// Not zero while some lease is about to run out, so that footprints should be evaluated even without a fault. Each such
// spell has a number of its own. Needs no lock.
uint16_t cache_renewal_spell(void);

void cache_note_updated(uintptr_t number, size_t bytes);
void cache_note_written(uintptr_t number);

// Ends a subscription at the next barrier, unless the page is written meanwhile.
void cache_note_unused(uintptr_t number);

// Drops the borrowed copies that do not last.
void cache_return_borrowed(void);

// Drops any borrowed copies among these pages.
void cache_drop_borrowed(struct range numbers);

// Drops the oldest copies until they fit their budget. May wait for their homes.
void cache_trim(void);

// Invariant 7.
void cache_hold_subscriptions(bool hold);

// Right after a barrier: ends leases that have run out, and takes over pages that only this rank writes.
void cache_review(void);
