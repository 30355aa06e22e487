#include "base/heap.h"

#include "check.h"

enum { SLOTS = 400 };

// The heap never touches these addresses, so they need not exist.
#define ADDRESSES ((struct range){16 * TIB, (16 * TIB) + GIB})

static struct heap heap;

static void allocations_are_aligned_tight_and_apart(void) {
    static struct range live[SLOTS];
    for (int round = 0; round < 20000; round++) {
        struct range *slot = &live[random_below(SLOTS)];
        CHECK(slot->start == 0 || heap_free(&heap, (void *)slot->start));
        size_t size = 1 + random_below((size_t)1 << random_below(21));
        size_t alignment = random_below(4) == 0 ? (size_t)16 << random_below(12) : 16;
        void *address = heap_allocate(&heap, size, alignment).address;
        size_t usable = heap_usable_size(&heap, address);
        CHECK((uintptr_t)address % alignment == 0);
        CHECK(usable >= size && (alignment > 16 || usable < size + (size / 16) + 16));
        size_t offset = random_below(usable);
        CHECK(heap_room(&heap, (void *)((uintptr_t)address + offset), 4 * MIB) == usable - offset);
        *slot = (struct range){(uintptr_t)address, (uintptr_t)address + usable};
        for (const struct range *other = live; other < live + SLOTS; other++) {
            CHECK(other == slot || range_length(range_overlap(*other, *slot)) == 0);
        }
    }
}

static void freed_pages_are_reused_and_known_to_be_stale(void) {
    heap_init(&heap, ADDRESSES);
    struct allocation first = heap_allocate(&heap, MIB, 16);
    struct allocation second = heap_allocate(&heap, MIB, 16);
    CHECK(first.zeroed && heap_free(&heap, first.address) && heap_free(&heap, second.address));
    CHECK(!heap_would_grow(&heap, 2 * MIB) && heap_would_grow(&heap, 3 * MIB));
    struct allocation both = heap_allocate(&heap, 2 * MIB, 16);
    CHECK(both.address == first.address && !both.zeroed && heap_free(&heap, both.address));

    heap_return_zeroed(&heap, heap_withdraw_stale(&heap));
    CHECK(heap.stale_bytes == 0 && heap_allocate(&heap, GIB, 16).zeroed);
    CHECK(heap_allocate(&heap, 1, 16).address == NULL && heap_allocate(&heap, SIZE_MAX, 16).address == NULL);
}

static void bad_frees_are_noticed(void) {
    heap_init(&heap, ADDRESSES);
    for (size_t size = 48; size < 10 * MIB; size *= 10) {
        char *address = heap_allocate(&heap, size, 16).address;
        CHECK(!heap_free(&heap, (void *)((uintptr_t)address + 16)));
        CHECK(heap_free(&heap, address) && !heap_free(&heap, address));
    }
}

int main(void) {
    heap_init(&heap, ADDRESSES);
    allocations_are_aligned_tight_and_apart();
    freed_pages_are_reused_and_known_to_be_stale();
    bad_frees_are_noticed();
    return 0;
}
