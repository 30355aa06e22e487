// Zstandard, bzip2 and Blosc as HDF5 filters, in the formats that are registered under their numbers. They call nothing
// of HDF5's, so one build serves them all, and they use the system's libraries where those are installed.
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stddef.h>

enum { FILTER_DECODES = 0x100 };

// No chunk is larger than 4 GiB, so one that claims to be far more is damaged.
#define MOST_CHUNK_BYTES ((size_t)1 << 33)

// H5Z_class2_t
struct filter_class {
    int version, id;
    unsigned can_encode, can_decode;
    const char *name;
    void *can_apply, *set_local;
    // Replaces the bytes, which are from malloc. Returns their new size, or zero for a failure.
    size_t (*run)(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity, void **bytes);
};

// Each returns null if its library is not installed.
const struct filter_class *zstd_filter(void);
const struct filter_class *bzip2_filter(void);
const struct filter_class *blosc_filter(void);

// The end of a filter's `run`. `used` is zero if it has failed.
size_t filter_finish(void *result, size_t room, size_t used, size_t *capacity, void **bytes);
