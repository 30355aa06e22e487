// Hashes that are the same in every process.
#pragma once

#include <stdint.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = ((hash * 0x9e3779b97f4a7c15U) + word + 1) * 0xff51afd7ed558ccdU;
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text != '\0'; text++) {
        hash = hash_word(hash, (unsigned char)*text);
    }
    return hash;
}
