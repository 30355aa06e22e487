// Notes in a journal what the program's files held at the last checkpoint, before it changes them, so that a resumed
// run finds them as they were. Any thread may call these, and they leave errno alone. Paths are absolute, with no link
// before their last part; an empty one stands for nothing.
#pragma once

#include "base/buffer.h"
#include "base/units.h"

#include <stdbool.h>

// A journal goes into an existing directory. The second returns the paths that changed meanwhile, as texts.
void undo_begin(const char *directory);
struct buffer undo_end(void);

// An earlier process may have read any file.
void undo_assume_all_read(void);

void undo_note_opened(const char *path);

// Before something may be made, and after something has been made under a name that was free.
void undo_before_making(const char *path);
void undo_note_made(const char *path);

// Before bytes are written or cut off. With an empty range: before a file grows.
void undo_before_change(const char *path, struct range bytes);

// Before a file is emptied, replaced or removed. One that the program has never opened may lose its contents.
void undo_before_loss(const char *path);
