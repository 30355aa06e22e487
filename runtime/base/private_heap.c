#include "base/private_heap.h"

#include "base/report.h"
#include "os/mapping.h"

#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define HEAP_BYTES (64 * GIB)

PER_THREAD bool allocates_shared;

static struct heap heap;
static _Atomic size_t stale_limit = 16 * MIB;

// The dynamic loader makes the first call, before there is a second thread.
struct heap *private_heap(void) {
    if (heap.page_tags == NULL) {
        uint64_t noise = (uint64_t)getpid();
        (void)!getrandom(&noise, sizeof noise, GRND_NONBLOCK);
        size_t places = (range_length(PRIVATE_ADDRESSES) - HEAP_BYTES) / BLOCK_BYTES;
        uintptr_t start = PRIVATE_ADDRESSES.start + (noise % places * BLOCK_BYTES);
        struct range addresses = {start, start + HEAP_BYTES};
        mapping_claim(addresses, true);
        heap_init(&heap, addresses, SHORT_SLABS);
    }
    return &heap;
}

void *private_allocate(size_t size) {
    void *address = heap_allocate(private_heap(), size, 16).address;
    if (address == NULL) {
        fail("the runtime found no room for %s of its own data", size_text(size).text);
    }
    return address;
}

void *private_zeroed(size_t size) { return memset(private_allocate(size), 0, size); }

void private_heap_keep_at_most(size_t stale_bytes) { stale_limit = min_size(stale_limit, stale_bytes); }

void private_free(void *address) {
    if (address == NULL) {
        return;
    }
    if (!range_holds(heap.addresses, (uintptr_t)address) || !heap_free(&heap, address)) {
        fail("free() got %p, which malloc() did not return on this rank, or which is free already", address);
    }
    while (heap.stale_bytes > stale_limit) {
        struct range run = heap_withdraw_stale(&heap);
        mapping_discard(run);
        heap_return_zeroed(&heap, run);
    }
}
