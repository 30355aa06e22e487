// What each rank of a window has put there. All learn it when the window is made.
#pragma once

#include "typecheck/mpi/calls.h"

// Does nothing for a dynamic window.
void window_check(struct caller caller, const char *verb, MPI_Win window, int target, MPI_Aint displacement,
                  struct part part);
