// The data that the program has marked as persistent. Rank 0 only.
#pragma once

#include "checkpoint/format.h"

// Of struct object.
extern struct buffer objects;

// Whether the program has ever marked any. From then on only those are saved.
bool objects_are_in_use(void);

// A normalised range set.
struct buffer objects_addresses(void);

// Before the first checkpoint of a run, it warns of what that will lack.
void objects_before_saving(void);

void objects_clear(const struct object *object);

// Stops the job unless serial code is calling.
void objects_require_serial(const char *function);

// Whether a transaction is open, during which the list must not change.
extern bool objects_are_frozen;
