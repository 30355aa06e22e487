// Follows the program's allocations, so that a message's buffer can be named.
#include "pmpi/calls.h"
#include "trace/allocations.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's own names for its allocator
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *address, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *address);
// NOLINTEND(bugprone-reserved-identifier)

#define CALLER ((uintptr_t)__builtin_return_address(0))

static void *noted(void *address, size_t size, uintptr_t caller) {
    if (call_is_between()) {
        allocations_note(address, size, caller);
    }
    return address;
}

static void note_free(void *address) {
    if (call_is_between()) {
        allocations_note_free(address, malloc_usable_size(address));
    }
}

EXPORT void *malloc(size_t size) { return noted(__libc_malloc(size), size, CALLER); }
EXPORT void *calloc(size_t count, size_t size) { return noted(__libc_calloc(count, size), count * size, CALLER); }
EXPORT void *memalign(size_t alignment, size_t size) { return noted(__libc_memalign(alignment, size), size, CALLER); }
EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return noted(__libc_memalign(alignment, size), size, CALLER);
}

EXPORT int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    void *address = noted(__libc_memalign(alignment, size), size, CALLER);
    *result = address == NULL ? *result : address;
    return address == NULL ? ENOMEM : 0;
}

EXPORT void *realloc(void *address, size_t size) {
    note_free(address);
    return noted(__libc_realloc(address, size), size, CALLER);
}

EXPORT void free(void *address) {
    note_free(address);
    __libc_free(address);
}
