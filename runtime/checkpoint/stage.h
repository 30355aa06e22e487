// A copy of pieces of the program's data, in memory as far as there is room, and then in a scratch file.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct stage {
    char *memory;
    size_t room, used;
    const char *directory; // null if there is to be no file
    int file;
    size_t file_used;
};

#define NOT_STAGED ((size_t)-1)

struct stage stage_open(size_t room, const char *directory);

// Returns where the copy is, or NOT_STAGED.
size_t stage_put(struct stage *stage, const void *bytes, size_t size);

// Valid until the next call. Null, with errno set, if the file cannot be read.
const void *stage_get(struct stage *stage, size_t place, size_t size);

void stage_close(struct stage *stage, bool keep_firmly);
