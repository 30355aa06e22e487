// Brings a generation's data back. The ranks divide its pieces among them in the order of the ranks that wrote them, so
// with as many ranks as before each gets its own.
#pragma once

#include "checkpoint/format.h"

// On every rank: reads and checks its share. If something is damaged it says so, and returns false.
bool loading_prepare(uint64_t generation, int writers);

// On every rank, once its heap exists.
void loading_restore_heap(void);

// On rank 0: has all ranks copy what lay at these addresses to `to`, which must hold zeros.
void loading_copy(struct range from, uintptr_t to);
