#include "base/heap.h"

#include "check.h"
#include "memory/range_set.h"

enum { SLOTS = 400 };

// The heap never touches these addresses, so they need not exist.
#define ADDRESSES ((struct range){16 * TIB, (16 * TIB) + GIB})

static struct heap heap;

static void allocations_are_aligned_tight_and_apart(enum slab_length slab_length) {
    struct range live[SLOTS] = {0};
    heap_init(&heap, ADDRESSES, slab_length);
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
    heap_init(&heap, ADDRESSES, LONG_SLABS);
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

// Like a table of rows that grows with each phase. A few rows of every phase live on.
static void empty_slabs_serve_other_sizes(enum slab_length slab_length) {
    enum { ROWS = 1000, PHASES = 60, SURVIVORS = 3 };
    static struct range rows[ROWS];
    static struct range survivors[PHASES * SURVIVORS];
    heap_init(&heap, ADDRESSES, slab_length);
    uintptr_t end = 0;
    for (size_t phase = 0, kept = 0; phase < PHASES; phase++) {
        size_t size = (phase + 1) * KIB;
        for (struct range *row = rows; row < rows + ROWS; row++) {
            row->start = (uintptr_t)heap_allocate(&heap, size, 16).address;
            row->end = row->start + size;
            end = max_size(end, row->end);
            for (size_t i = 0; i < kept; i++) {
                CHECK(range_length(range_overlap(survivors[i], *row)) == 0);
            }
        }
        qsort(rows, ROWS, sizeof *rows, range_order);
        for (size_t i = 0; i < ROWS; i++) {
            CHECK(i == 0 || rows[i - 1].end <= rows[i].start);
            CHECK(heap_usable_size(&heap, (void *)rows[i].start) >= size);
            if (i % (ROWS / SURVIVORS + 1) == phase) {
                survivors[kept++] = rows[i];
            } else {
                CHECK(heap_free(&heap, (void *)rows[i].start));
            }
        }
    }
    CHECK(end - ADDRESSES.start < 400 * MIB); // all phases together take 1.8 GiB
}

static void slabs_that_were_never_full_serve_others_too(enum slab_length slab_length) {
    enum { ROWS = 1000 };
    static void *rows[ROWS];
    heap_init(&heap, ADDRESSES, slab_length);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i] = heap_allocate(&heap, (i + 1) * 64, 16).address;
    }
    for (size_t i = 0; i < ROWS; i++) {
        CHECK(heap_free(&heap, rows[i]));
    }
    CHECK(heap_allocate(&heap, MIB, 16).address == (void *)ADDRESSES.start);
    CHECK(heap.live_bytes == MIB);
}

// Like a library's scratch arrays. Once each size has its slab, nothing moves.
static void short_slabs_of_all_sizes_take_little(void) {
    static void *places[HEAP_SMALL_LIMIT / 16];
    heap_init(&heap, ADDRESSES, SHORT_SLABS);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            void *address = heap_allocate(&heap, 16 * (i + 1), 16).address;
            CHECK(heap_free(&heap, address) && (round == 0 || address == places[i]));
            places[i] = address;
        }
    }
    CHECK(heap.live_bytes + heap.stale_bytes < 9 * MIB);
}

static void bad_frees_are_noticed(void) {
    heap_init(&heap, ADDRESSES, LONG_SLABS);
    for (size_t size = 48; size < 10 * MIB; size *= 10) {
        char *address = heap_allocate(&heap, size, 16).address;
        CHECK(!heap_free(&heap, (void *)((uintptr_t)address + 16)));
        CHECK(heap_free(&heap, address) && !heap_free(&heap, address));
    }
}

int main(void) {
    for (enum slab_length length = LONG_SLABS; length <= SHORT_SLABS; length++) {
        allocations_are_aligned_tight_and_apart(length);
        empty_slabs_serve_other_sizes(length);
        slabs_that_were_never_full_serve_others_too(length);
    }
    freed_pages_are_reused_and_known_to_be_stale();
    short_slabs_of_all_sizes_take_little();
    bad_frees_are_noticed();
    return 0;
}
