#include "memory/spares.h"

#include "base/heap.h"

// Spares may add this much to the most that the program has had in use.
#define FIXED_ALLOWANCE (24 * MIB)
enum { PARTS_OF_PEAK = 16, MOST_SPARES = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range spares[MOST_SPARES];
static size_t count, peak;
static _Atomic size_t bytes;

static void *take_out(size_t index) {
    struct range spare = spares[index];
    spares[index] = spares[--count];
    bytes -= range_length(spare);
    return (void *)spare.start;
}

static void free_all(struct heap *heap) {
    while (count > 0) {
        heap_free(heap, take_out(0));
    }
}

bool spares_keep(struct heap *heap, void *address, size_t size) {
    if (size <= HEAP_SMALL_LIMIT) {
        return false;
    }
    pthread_mutex_lock(&lock);
    if (count == MOST_SPARES) {
        free_all(heap);
    }
    spares[count++] = (struct range){(uintptr_t)address, (uintptr_t)address + size};
    bytes += size;
    pthread_mutex_unlock(&lock);
    return true;
}

bool spares_include(const void *address) {
    bool found = false;
    if ((uintptr_t)address % PAGE_BYTES == 0) {
        pthread_mutex_lock(&lock);
        for (size_t i = 0; i < count; i++) {
            found |= spares[i].start == (uintptr_t)address;
        }
        pthread_mutex_unlock(&lock);
    }
    return found;
}

// The lowest, so that arrays keep their addresses whatever the order in which they were freed.
static size_t find(size_t size, size_t alignment) {
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        if (range_length(spares[i]) == size && spares[i].start % alignment == 0 &&
            (found == count || spares[i].start < spares[found].start)) {
            found = i;
        }
    }
    return found;
}

void *spares_take(struct heap *heap, size_t size, size_t alignment) {
    if ((size <= HEAP_SMALL_LIMIT && bytes == 0) || size > range_length(heap->addresses)) {
        return NULL;
    }
    size = size <= HEAP_SMALL_LIMIT ? 0 : round_up(size, PAGE_BYTES);
    pthread_mutex_lock(&lock);
    size_t index = find(size, alignment);
    void *address = index < count ? take_out(index) : NULL;
    if (address == NULL) {
        peak = max_size(peak, heap->live_bytes - bytes + size);
        if (heap->live_bytes + size > peak + FIXED_ALLOWANCE + (peak / PARTS_OF_PEAK)) {
            free_all(heap);
        }
    }
    pthread_mutex_unlock(&lock);
    return address;
}

size_t spares_bytes(void) { return bytes; }

void spares_free(struct heap *heap) {
    pthread_mutex_lock(&lock);
    free_all(heap);
    pthread_mutex_unlock(&lock);
}
