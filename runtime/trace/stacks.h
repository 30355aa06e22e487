// Call stacks, from which the analysis picks the first line that is the user's own.
#pragma once

#include "trace/format.h"

#include <stdbool.h>

void stacks_init(void);

bool stacks_is_in_executable(uintptr_t address);

// Where on the stack the innermost return address into the executable lies. Null if there is none.
const uintptr_t *stacks_way_into_executable(void);

// Writes the record, and after it the frames from the one at `origin` outwards. Zero stands for the caller's.
void stacks_write(struct record record, uintptr_t origin);
