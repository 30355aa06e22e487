// The life of a process that is not distributed: its settings, MPI_Init and MPI_Finalize.
#pragma once

#include <stdbool.h>

// Whether several threads may be in MPI at once.
bool process_has_concurrent_calls(void);
