// The library allocates the strings and lists that it reads in rank 0's private memory, where other ranks cannot
// follow.
#pragma once

#include "netcdf/library.h"

// Moves a block from malloc to shared memory, and returns where it is now.
void *results_move(void *private, size_t size);

// Moves all that these values point to.
void results_share(int ncid, nc_type type, void *values, size_t count);
