// Outgrow's error-bounded codec. docs/compression.md explains the tolerances, and docs/codec-format.md the bytes.
// All functions may be called from several threads at once.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OUTGROW_CODEC_API __attribute__((visibility("default")))

enum { OUTGROW_CODEC_MAX_RANK = 5, OUTGROW_CODEC_MAX_SPECIALS = 4 };

enum outgrow_codec_type {
    OUTGROW_FLOAT,
    OUTGROW_DOUBLE,
    OUTGROW_INT8,
    OUTGROW_UINT8,
    OUTGROW_INT16,
    OUTGROW_UINT16,
    OUTGROW_INT32,
    OUTGROW_UINT32,
    OUTGROW_INT64,
    OUTGROW_UINT64
};

// The last dimension varies fastest.
struct outgrow_codec_array {
    int32_t type, rank;
    uint64_t shape[OUTGROW_CODEC_MAX_RANK];
};

enum outgrow_codec_method {
    OUTGROW_BEST, // by sampling, for each block
    OUTGROW_FAST,
    OUTGROW_LORENZO,
    OUTGROW_INTERPOLATION,
    OUTGROW_ALLQUANT, // which is abstol for `abs` alone, and sigbits for the relative quantities alone
    OUTGROW_ZFP,
    OUTGROW_DELTA
};

enum outgrow_codec_coder { OUTGROW_USUAL_CODER, OUTGROW_NO_CODER, OUTGROW_LZ4, OUTGROW_ZSTD };

// Zero stands for "not given". With no quantity at all, compression is lossless.
struct outgrow_codec_settings {
    double abs, rel, finest, range;
    int32_t digits, bits;
    int32_t method, coder;
    // Values that come back exactly, and that no other value becomes. So do all outside the valid range, if it is
    // given.
    int32_t special_count, has_valid_range;
    double special[OUTGROW_CODEC_MAX_SPECIALS];
    double valid_min, valid_max;
};

enum outgrow_codec_status {
    OUTGROW_CODEC_OK,
    OUTGROW_CODEC_INVALID, // an argument
    OUTGROW_CODEC_DAMAGED,
    OUTGROW_CODEC_TOO_NEW,
    OUTGROW_CODEC_NO_MEMORY,
    OUTGROW_CODEC_NO_LIBRARY
};

OUTGROW_CODEC_API const char *outgrow_codec_explain(int status);

// Both are zero for an invalid array.
OUTGROW_CODEC_API size_t outgrow_codec_array_bytes(const struct outgrow_codec_array *array);
OUTGROW_CODEC_API size_t outgrow_codec_most_bytes(const struct outgrow_codec_array *array);

// `bytes` must have room for outgrow_codec_most_bytes.
OUTGROW_CODEC_API int outgrow_codec_compress(const struct outgrow_codec_array *array,
                                             const struct outgrow_codec_settings *settings, const void *values,
                                             void *bytes, size_t *size);

// Checks compressed data, and tells what it holds.
OUTGROW_CODEC_API int outgrow_codec_inspect(const void *bytes, size_t size, struct outgrow_codec_array *array);

// `capacity` must be the array's size in bytes.
OUTGROW_CODEC_API int outgrow_codec_decompress(const void *bytes, size_t size, void *values, size_t capacity);

// Clears the low bits that the tolerance leaves free, so that any lossless compressor gains. It ignores `range`.
OUTGROW_CODEC_API int outgrow_codec_round(const struct outgrow_codec_array *array,
                                          const struct outgrow_codec_settings *settings, void *values);

// Widens `extremes`, the least and the greatest, to take in the values that are neither special nor infinite nor NaN.
OUTGROW_CODEC_API int outgrow_codec_widen(const struct outgrow_codec_array *array,
                                          const struct outgrow_codec_settings *settings, const void *values,
                                          double extremes[2]);

// Sets the method and the coder to the strongest that compress this many bytes a second on one core of this machine.
OUTGROW_CODEC_API void outgrow_codec_choose_speed(double bytes_per_second, struct outgrow_codec_settings *settings);

// Times the writing of a temporary file of 32 MiB in this directory. In bytes a second; zero if it cannot be written.
OUTGROW_CODEC_API double outgrow_codec_storage_speed(const char *directory);

#ifdef __cplusplus
}
#endif
