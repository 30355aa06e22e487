// A buffer of struct range, in which ranges less than `gap` apart count as one.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

// Joins the range to the last one if it can. That keeps a sweep in either direction down to one entry.
void range_set_add(struct buffer *set, struct range range, size_t gap);

// Sorts and joins all of them.
void range_set_normalise(struct buffer *set, size_t gap);

// For qsort, of ranges or of structs that begin with one.
int range_order(const void *one, const void *other);
