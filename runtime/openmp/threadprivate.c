#include "openmp/threadprivate.h"

#include "base/report.h"
#include "memory/arena.h"
#include "memory/tokens.h"
#include "memory/writes.h"
#include "os/images.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64 };

// A slot has the variables of each image in turn.
static PER_THREAD uintptr_t own_slot;

static size_t bytes_of(const struct image *image) { return round_up(range_length(image->threadprivate), PAGE_BYTES); }

static uintptr_t slot_of(int thread) {
    size_t bytes = 0;
    for (size_t i = 0; i < image_count; i++) {
        bytes += bytes_of(&images[i]);
    }
    return THREADPRIVATE_ADDRESSES.start + ((size_t)thread * bytes);
}

void threadprivate_provide(int threads) {
    static RESUMED int provided;
    if (slot_of(threads) > THREADPRIVATE_ADDRESSES.end) {
        fail("the threadprivate data of %d threads exceeds 1 TiB. Use a smaller team.", threads);
    }
    for (; provided < threads; provided++) {
        writes_note_unproven();
        uintptr_t place = slot_of(provided);
        for (const struct image *image = images; image < images + image_count; place += bytes_of(image++)) {
            memcpy((void *)place, (const void *)image->threadprivate.start,
                   image->threadprivate_initialised_end - image->threadprivate.start);
        }
    }
}

void threadprivate_use(int thread) { own_slot = slot_of(thread); }

void *outgrow_threadprivate(char *original) {
    uintptr_t place = own_slot;
    if (place == 0) {
        fail("a thread that a library started uses a threadprivate variable, and only OpenMP's threads have them");
    }
    for (const struct image *image = images; image < images + image_count; place += bytes_of(image++)) {
        if ((uintptr_t)original - image->threadprivate.start <= range_length(image->threadprivate)) {
            return (void *)(place + ((uintptr_t)original - image->threadprivate.start));
        }
    }
    fail("the program uses a thread-local variable of a library that Outgrow did not build. Build that with Outgrow "
         "too.");
}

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
        writes_note_unproven();
        token_acquire((uintptr_t)initial);
        if (*initial == NULL) {
            *initial = copy_of(variable, size);
        }
        token_release((uintptr_t)initial, true);
        *own = own_slot == slot_of(0) ? variable : copy_of(*initial, size);
    }
    return *own;
}
