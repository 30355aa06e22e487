// The element types. Arithmetic is done on doubles, a tile at a time.
#pragma once

#include "codec/bounded/work.h"

#include <string.h>

enum { TILE = 512 };

INLINE size_t tile_length(size_t first, size_t count) { return count - first < TILE ? count - first : TILE; }

INLINE bool type_is_integer(int type) { return type >= OUTGROW_INT8; }

INLINE size_t value_bytes(int type) {
    return type_is_integer(type) ? (size_t)1 << ((type - OUTGROW_INT8) / 2) : (size_t)4 << type;
}

INLINE uint64_t value_bits(int type, const void *values, size_t index) {
    const char *address = (const char *)values + (index * value_bytes(type));
    uint64_t bits = 0;
    value_bytes(type) == 4 ? memcpy(&bits, address, 4) : memcpy(&bits, address, value_bytes(type));
    return bits;
}

INLINE void value_set_bits(int type, void *values, size_t index, uint64_t bits) {
    char *address = (char *)values + (index * value_bytes(type));
    value_bytes(type) == 4 ? memcpy(address, &bits, 4) : memcpy(address, &bits, value_bytes(type));
}

void values_load(int type, const void *values, size_t first, size_t count, double *numbers);

// An integer is rounded to the nearest that its type has, up to 2^53.
void values_store(int type, const double *numbers, size_t count, void *values);

// Gives these bits to the values where the mask is set.
void values_blend(int type, const uint8_t *mask, uint64_t bits, size_t count, void *values);
