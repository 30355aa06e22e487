#include "openmp/threadprivate.h"

#include "base/report.h"
#include "memory/arena.h"

#include <string.h>

// From outgrow.ld.
extern char outgrow_threadprivate_start[], outgrow_threadprivate_data_end[], outgrow_threadprivate_end[];

static PER_THREAD uintptr_t displacement;

static uintptr_t slot_of(int thread) {
    size_t bytes = (uintptr_t)outgrow_threadprivate_end - (uintptr_t)outgrow_threadprivate_start;
    return THREADPRIVATE_ADDRESSES.start + ((size_t)thread * round_up(bytes, PAGE_BYTES));
}

void threadprivate_provide(int threads) {
    static int provided;
    if (slot_of(threads) > THREADPRIVATE_ADDRESSES.end) {
        fail("the threadprivate data of %d threads exceeds 1 TiB. Use a smaller team.", threads);
    }
    for (; provided < threads; provided++) {
        memcpy((void *)slot_of(provided), outgrow_threadprivate_start,
               (uintptr_t)outgrow_threadprivate_data_end - (uintptr_t)outgrow_threadprivate_start);
    }
}

void threadprivate_use(int thread) { displacement = slot_of(thread) - (uintptr_t)outgrow_threadprivate_start; }

void *outgrow_threadprivate(char *original) { return (void *)((uintptr_t)original + displacement); }
