// Compiled apart from its callers, which see only void pointers.
#include "allocators.h"

#include <stdlib.h>

enum { HEADER = 32, POOL = 1 << 16 };

struct particle shared_particles[4];

void *checked_malloc(size_t bytes) { return malloc(bytes); }

void *with_header(size_t count, size_t size) { return (char *)calloc(1, HEADER + (count * size)) + HEADER; }

void allocate_into(void *pointer, size_t bytes) { *(void **)pointer = malloc(bytes); }

void *from_pool(size_t bytes) {
    static char *next;
    next = next == NULL ? malloc(POOL) : next;
    next += bytes;
    return next - bytes;
}

void *recycled(size_t bytes) {
    static void *only;
    only = only == NULL ? malloc(bytes) : only;
    return only;
}

void *with_three(size_t x, size_t y, size_t z, size_t size) { return malloc(x * y * z * size); }
