// Decides whether a region is too small to gain from other ranks, and should have its whole team on rank 0.
//
// Regions share their data, so this is decided for all small ones together. When rank 0 spends so long waiting that
// it could do the whole team's work meanwhile, it tries that, and goes on if regions then follow each other faster.
// Only the main thread calls these.
#pragma once

#include <stdbool.h>

// Around each region of the program that has several threads. `cores` are rank 0's.
bool gathering_begin_region(const void *body, int size, int cores);
void gathering_end_region(void);

// Whether small regions are being gathered just now.
bool gathering_is_on(void);
