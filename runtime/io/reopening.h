// Saves which files the program has open, and where it is in them; and opens them so in a later process. Rank 0 only.
#pragma once

#include "base/buffer.h"
#include "os/disk.h"

// What keeps them from being saved. Empty if nothing does.
struct path_text reopening_obstacle(void);

// Flushes the streams. A library has taken `unread` bytes of standard input that will be lost.
void reopening_save(struct buffer *state, size_t unread);

// Stops the job if a file cannot be opened.
void reopening_restore(struct reader *state);
