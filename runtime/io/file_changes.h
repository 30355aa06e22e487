#pragma once

#include <fcntl.h>
#include <stdbool.h>

static inline bool open_takes_mode(int flags) { return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; }

// For the replacements of open and fopen, before they call the original. The path is relative to `directory`.
void file_changes_before_open(int directory, const char *path, int flags);
void file_changes_before_fopen(const char *path, const char *mode);
