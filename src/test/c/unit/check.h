// What the runtime's unit tests share. Each is a program that exits with zero if all its checks hold.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

// A fixed sequence.
static inline size_t random_below(size_t limit) {
    static uint64_t state = 1;
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return (size_t)(state >> 24) % limit;
}
