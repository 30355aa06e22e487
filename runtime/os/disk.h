// The runtime's own files. These calls go past its replacements for the C library's, carry on after a short transfer or
// a signal, and leave the cause of a failure in errno.
#pragma once

#include "base/buffer.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct path_text {
    char text[PATH_MAX];
};

// Empty if it is too long.
struct path_text path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Where an open file is by now.
struct path_text path_of_descriptor(int file);

// For an absolute path.
struct path_text path_of_parent(const char *path);

// Both return -1 for a failure. A scratch file has no name.
int disk_open(const char *path, int flags);
int disk_open_scratch(const char *directory);

// Accepts -1, and leaves errno alone.
void disk_close(int file);

bool disk_read(int file, void *bytes, size_t size, off_t offset);
bool disk_write(int file, const void *bytes, size_t size, off_t offset);
bool disk_resize(int file, off_t size);
bool disk_sync(int file);
bool disk_sync_path(const char *path);

// Whole files. The first appends to the buffer, and the second returns when the disk has the contents.
bool disk_load(const char *path, struct buffer *contents);
bool disk_save(const char *path, const void *bytes, size_t size);

// True also if it was there. The second makes those above it too.
bool disk_make_directory(const char *path);
bool disk_make_directories(const char *path);
bool disk_rename(const char *from, const char *to);

// A file or an empty directory; and a directory with the files in it.
bool disk_remove(const char *path);
void disk_remove_all(const char *directory);

// The numbers, of uint64_t and ascending, of those entries whose name is the prefix and a number. errno is 0
// if all could be read.
struct buffer disk_list(const char *directory, const char *prefix);
