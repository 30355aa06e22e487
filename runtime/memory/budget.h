// How many bytes of each kind this rank should hold. Needs the engine's lock.
//
// A rank aims at its share of the program's data, plus a small cache. It goes beyond that only when the program's
// accesses demand it, and never beyond its budget.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `given` says that the user set the budget.
void budget_init(size_t bytes, bool given);

// The most that rank 0 has had allocated. Other ranks learn it at each fork. Needs no lock, like the next two.
size_t budget_data(void);
void budget_note_data(size_t bytes);

// What this rank, if it is not rank 0, has allocated for itself.
void budget_note_own_heap(size_t bytes);

size_t budget_share(void);
// Above this many bytes of home pages, unclaimed ones go to other ranks.
size_t budget_for_home(void);
// Above this many, any go, or the job stops.
size_t budget_ceiling(void);

// What is left below that, less the buffers that files need. It may be negative.
ptrdiff_t budget_room(void);
size_t budget_for_copies(void);
size_t budget_for_twins(void);

// Pages that were ousted keep being needed, so hold this much more.
void budget_relax(size_t bytes);

// A loop writes this much in pages that it shares with other ranks, all at once.
void budget_expect_twins(size_t bytes);

_Noreturn void budget_exceeded(void);
