// The converter. A ladder numbers the values that may come back, so that all further steps work on whole numbers.
//
// An even ladder has a rung at each multiple of its unit. Any other is like a floating-point format: `rungs` even steps
// from zero, as many in each octave after that, and after `octaves` doublings even steps again.
//
// Which values have a rung depends on the tolerance alone. So a value that has come back once is not moved again.
#pragma once

#include "codec/bounded/bytes.h"
#include "codec/bounded/tolerance.h"

// An even ladder for floating-point values has this many rungs within the tolerance of each. A predictor can then
// choose the one that costs least; the other methods use only every ninth.
enum { FINE = 9 };

struct ladder {
    double unit;
    int64_t rungs; // zero for an even ladder
    int64_t octaves;
    int64_t stride; // of the rungs that are in use; one or FINE
};

struct ladder ladder_for(const struct tolerance *tolerance, const void *values, size_t count);

// Up to this size, a value is unlikely to lie on a rung by chance. Zero if the ladder has no fine rungs.
double ladder_fine_limit(const struct ladder *ladder, int type);

// The nearest rungs in use, as whole numbers that may be too large for any integer; and their values.
void ladder_climb(const struct ladder *ladder, size_t count, double *numbers);
void ladder_descend(const struct ladder *ladder, size_t count, double *numbers);

void ladder_put(struct sink *sink, const struct ladder *ladder);
struct ladder ladder_take(struct source *source);
