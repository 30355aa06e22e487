#pragma once

#include "memory/footprint.h"

// The iterations that the calling thread expects to run in the loop that it has just begun.
extern PER_THREAD struct iterations loop_iterations;
// Whether it may take further ones from other threads.
extern PER_THREAD bool loop_may_grow;

void loops_note_begun(void);
