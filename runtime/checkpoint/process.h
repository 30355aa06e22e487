// The state of rank 0 that is not in shared memory: the C and C++ libraries', open files, and RESUMED variables.
#pragma once

#include "base/buffer.h"

// The environment as the program starts with it, so that its own settings can be told apart.
void process_note_environment(void);

void process_save(struct buffer *state);

// The first comes before the shared addresses are opened. The second follows when the shared memory is back.
void process_restore_early(struct reader *state);
void process_restore_late(struct reader *state);
