// Chunk shapes, for a variable with at least one dimension.
#pragma once

#include "netcdf/variable.h"

// The rule's lengths are for the last dimensions. Earlier ones get a length of one.
void chunks_as_asked(const struct variable *variable, const struct rule *rule, size_t *chunk);

// Whole rows or planes, in a number that the ranks can share evenly.
void chunks_for_ranks(const struct variable *variable, size_t *chunk);
