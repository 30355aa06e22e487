// Sizes, and arithmetic on them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define TIB ((size_t)1 << 40)

#define PAGE_BYTES (4 * KIB)
// A block is what one huge page covers.
#define BLOCK_PAGES ((size_t)512)
#define BLOCK_BYTES (BLOCK_PAGES * PAGE_BYTES)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The addresses, or the page numbers, from `start` up to but excluding `end`.
struct range {
    uintptr_t start;
    uintptr_t end;
};

static inline size_t min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t round_down(size_t value, size_t unit) { return value / unit * unit; }
static inline size_t round_up(size_t value, size_t unit) { return round_down(value + unit - 1, unit); }

static inline size_t range_length(struct range range) { return range.end > range.start ? range.end - range.start : 0; }

static inline _Bool range_holds(struct range range, uintptr_t value) {
    return range.start <= value && value < range.end;
}

static inline struct range range_overlap(struct range a, struct range b) {
    return (struct range){max_size(a.start, b.start), min_size(a.end, b.end)};
}
