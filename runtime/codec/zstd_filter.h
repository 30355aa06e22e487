// Zstandard as an HDF5 filter, under its registered number: a chunk is one frame. It calls nothing of HDF5's, so one
// build serves them all, and it loads libzstd only when that is needed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// H5Z_class2_t
struct filter_class {
    int version, id;
    unsigned can_encode, can_decode;
    const char *name;
    void *can_apply, *set_local;
    size_t (*run)(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes);
};

extern const struct filter_class zstd_filter;

// False if libzstd is not installed.
bool zstd_filter_load(void);
