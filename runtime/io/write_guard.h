// Hides a failed write to a file from the library that made it, and notes it instead. Some MPIs lose such an error, and
// a library that sees it on one rank only leaves its collective operation, and the other ranks wait for ever.
//
// It also leaves out what the serial library would not have done: syncing the disk, and filling what is overwritten.
#pragma once

#include <stdbool.h>
#include <sys/types.h>
#include <sys/uio.h>

enum { AT_FILE_POSITION = -1 };

// For the calling thread. The second returns the error number of the first failure, or zero.
void write_guard_begin(void);
int write_guard_end(void);

// Takes the outcome of a write, and returns the one that its caller is to see.
ssize_t write_guard_review(int file, const struct iovec *parts, int count, off_t offset, ssize_t written);

// Long writes that only repeat these bytes are dropped, until this is called with a size of zero.
void write_guard_drop(const void *pattern, size_t size);

// Returns the size of a write that is to be dropped, or else zero.
size_t write_guard_drops(const struct iovec *parts, int count);
