// CRC-32C
#pragma once

#include <nmmintrin.h>
#include <stdint.h>
#include <string.h>

__attribute__((target("sse4.2"))) static inline uint32_t checksum_words(uint32_t sum, const uint8_t *bytes,
                                                                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + (i * sizeof word), sizeof word);
        sum = (uint32_t)_mm_crc32_u64(sum, word);
    }
    return sum;
}

static inline uint32_t checksum(const void *start, size_t size) {
    const uint8_t *bytes = start;
    size_t words = __builtin_cpu_supports("sse4.2") ? size / 8 : 0;
    uint32_t sum = words > 0 ? checksum_words(UINT32_MAX, bytes, words) : UINT32_MAX;
    for (size_t i = words * 8; i < size; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            sum = (sum >> 1) ^ (0x82f63b78 & (0 - (sum & 1)));
        }
    }
    return ~sum;
}
