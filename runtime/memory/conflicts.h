// Decides from a loop's complete footprint whether its parts can run at the same time.
#pragma once

#include "memory/evaluation.h"

// Start with all zeros.
struct conflict_check {
    struct buffer writes, reads;
    size_t written_bytes;
    bool hopeless;
};

void conflicts_add_part(struct conflict_check *check, int part, struct evaluation *evaluation);

// True if every rank can reach all the addresses, no part writes what another touches, and none writes what steers
// the footprint. Frees the check's memory.
bool conflicts_absent(struct conflict_check *check);
