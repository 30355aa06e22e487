// Hears of every block that is freed, by whatever code, and passes it on to the allocator that the program would have
// had.
#include "base/report.h"
#include "os/original.h"
#include "typecheck/host.h"
#include "typecheck/objects.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's own names for its allocator
void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *address);
// NOLINTEND(bugprone-reserved-identifier)

void *host_allocate(size_t bytes) {
    void *address = __libc_calloc(1, bytes);
    if (address == NULL) {
        fail("the type checks are out of memory. Use more nodes, or build without --check-types.");
    }
    return address;
}

void host_free(void *address) { __libc_free(address); }

static void forget_and_free(void *address);

// A program that has its own free does not tell us.
bool host_owns(uintptr_t address) {
    void (*volatile used)(void *) = free;
    return address != 0 && used == forget_and_free;
}

bool host_separates_blocks(void) { return ORIGINAL(free) == __libc_free; }

static void forget_and_free(void *address) {
    // Looking the original up may free an old message of dlerror's.
    static PER_THREAD bool looking;
    if (address != NULL && !looking) {
        objects_forget(address);
        looking = true;
        void (*original)(void *) = ORIGINAL(free);
        looking = false;
        original(address);
    }
}

INTERPOSE void free(void *address) __attribute__((alias("forget_and_free")));

// The block keeps its type, even if a library makes the call.
INTERPOSE void *realloc(void *address, size_t size) {
    struct object old = objects_forget(address);
    void *moved = ORIGINAL(realloc)(address, size);
    if (old.origin != ORIGIN_UNKNOWN && moved == NULL && size > 0) {
        objects_add(old);
    } else if (old.origin != ORIGIN_UNKNOWN && moved != NULL) {
        bool plain = old.typed.start == old.whole.start && old.type == old.site->type && range_length(old.typed) > 0;
        struct object grown = object_of(moved, size, plain ? old.site : &(struct site){0}, ORIGIN_HEAP);
        grown.site = old.site;
        objects_add(grown);
    }
    return moved;
}
