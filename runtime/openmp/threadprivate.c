#include "openmp/threadprivate.h"

#include "base/report.h"
#include "memory/arena.h"
#include "memory/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64 };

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

static void *copy_of(const void *bytes, size_t size) {
    void *copy = aligned_alloc(CACHE_LINE_BYTES, round_up(size + 1, CACHE_LINE_BYTES));
    if (copy == NULL) {
        fail("no room for %s of threadprivate data", size_text(size).text);
    }
    return memcpy(copy, bytes, size);
}

// No thread touches the variable before it has been here, so the first one finds the initial value.
void *outgrow_threadprivate_cached(void *variable, size_t size, void **initial, char *instance) {
    void **own = outgrow_threadprivate(instance);
    if (*own == NULL) {
        token_acquire((uintptr_t)initial);
        if (*initial == NULL) {
            *initial = copy_of(variable, size);
        }
        token_release((uintptr_t)initial);
        *own = (uintptr_t)outgrow_threadprivate(outgrow_threadprivate_start) == slot_of(0) ? variable
                                                                                           : copy_of(*initial, size);
    }
    return *own;
}
