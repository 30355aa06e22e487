// Keeps freed arrays whole, so that the next one of the same size gets the same addresses. Its pages then lie where the
// same loops will want them again. Any thread may call these.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct heap;

// False if the array is too small to keep.
bool spares_keep(struct heap *heap, void *address, size_t size);
bool spares_include(const void *address);

// Null if there is none of this size. Frees the spares if a new array beside them would take too much memory.
void *spares_take(struct heap *heap, size_t size, size_t alignment);

size_t spares_bytes(void);
void spares_free(struct heap *heap);
