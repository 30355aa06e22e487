// Remembers the results of hints that are costly to evaluate, such as those that follow a table of neighbours.
//
// A result is recognised by its iterations, and by what the first and the last of them touch. If the table has changed
// in between, the loop faults or the result grows old, and the hint is evaluated afresh. Needs no lock, and may fault.
#pragma once

#include "memory/footprint.h"

// Like `evaluate`, but the steps of a remembered result are only those of copying it.
void hints_evaluate(const struct footprint *footprint, struct evaluation *result);

// The thread has faulted although its loop's hint was applied.
void hints_doubt_last(void);

void hints_end_loop(void);
