// The settings as one rule for each value: its error may be min(abs, max(finest, rel |v|)), or none if it is special.
#pragma once

#include "codec/bounded/values.h"

struct tolerance {
    int type;
    bool lossless;
    double abs, rel, finest; // the first two are infinite if they are not given
    int bits;
    double special[OUTGROW_CODEC_MAX_SPECIALS]; // the spare ones are NaN
    bool has_one_special;                       // at most
    double least, most;                         // of the values that are not special
};

// Fails for invalid settings. With `values`, which it needs for `range`, it makes that an absolute tolerance.
struct tolerance tolerance_of(struct work *work, int type, const struct outgrow_codec_settings *settings,
                              const void *values, size_t count);

// It gives a number, which is combined without branches.
INLINE int is_special(const struct tolerance *tolerance, double value) {
    return !((value >= tolerance->least) & (value <= tolerance->most)) | (value == tolerance->special[0]) |
           (value == tolerance->special[1]) | (value == tolerance->special[2]) | (value == tolerance->special[3]);
}

INLINE double allowed_error(const struct tolerance *tolerance, double value) {
    double relative = tolerance->rel * __builtin_fabs(value); // NaN for zero without `rel`, so that `abs` counts
    relative = relative < tolerance->finest ? tolerance->finest : relative;
    return relative < tolerance->abs ? relative : tolerance->abs;
}

void tolerance_widen(const struct tolerance *tolerance, const void *values, size_t count, bool with_zeros,
                     double extremes[2]);
