// HDF5 filters: the error-bounded codec, and Zstandard, bzip2 and Blosc in the formats that are registered under their
// numbers. They are linked with no HDF5, so one build serves them all.
#pragma once

#include "base/job.h"
#include "codec/bounded/outgrow_codec.h"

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
    size_t (*run)(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes);
};

// Each returns null if its library is not installed.
const struct filter_class *bounded_filter(void);
const struct filter_class *zstd_filter(void);
const struct filter_class *bzip2_filter(void);
const struct filter_class *blosc_filter(void);

// Registers all of them with an HDF5.
void filters_register(int (*register_filter)(const void *filter));

// The parameters that bounded_filter takes for these settings.
enum { BOUNDED_PARAMETERS = 27 };
void bounded_filter_parameters(const struct outgrow_codec_settings *settings, unsigned parameters[BOUNDED_PARAMETERS]);

// The end of a filter's `run`. `used` is zero if it has failed.
size_t filter_finish(void *result, size_t room, size_t used, size_t *capacity, void **bytes);
