// What the libraries of C++ and Fortran hold back from files. Rank 0 only.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Returns whether std::cout and the others went through stdio. Asking for that changes nothing.
bool buffers_sync_with_stdio(bool wanted);

// Unless they go through stdio, those streams have buffers in the C++ library. This empties the ones for output, and
// returns how much input std::cin has taken that the program has not.
size_t buffers_settle_standard_streams(void);

// Those of files too, which are in shared memory.
void buffers_flush_all(void);
