// Parts of a file as memory. What is written there reaches the file even if the process is killed.
#pragma once

#include <stddef.h>

// Makes an empty file. Negative on failure.
int file_map_create(const char *path);

// Reserves the bytes on disk first, so that a full disk gives null here, and no signal later.
void *file_map_part(int file, size_t offset, size_t bytes);

void file_map_release(void *part, size_t bytes);
