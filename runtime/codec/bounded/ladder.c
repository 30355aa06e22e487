#include "codec/bounded/ladder.h"

#include <math.h>

// Leaves room for rounding to the type, and keeps round decimal numbers off the rungs.
#define SLACK 0.99731462813
#define MOST_RUNGS ((int64_t)1 << 41)
enum { LOWEST_EXPONENT = -960, MOST_OCTAVES = 2040 };

static int lowest_exponent(const struct tolerance *tolerance, const void *values, size_t count) {
    double numbers[TILE];
    double least = 0x1p1023;
    for (size_t first = 0; first < count; first += TILE) {
        size_t length = tile_length(first, count);
        values_load(tolerance->type, values, first, length, numbers);
        for (size_t i = 0; i < length; i++) {
            double size = fabs(numbers[i]);
            least = size > 0 && size < least ? size : least;
        }
    }
    return ilogb(least);
}

// The exponent of the last octave whose steps keep this error.
static int exponent_for(double error, int64_t rungs) {
    return ilogb(fmin(error * SLACK * 2 * (double)rungs, 0x1p1023));
}

static struct ladder relative_ladder(const struct tolerance *tolerance, const void *values, size_t count) {
    // A power of two makes the rungs exact. Others must leave room for the type's own rounding.
    double rounding = tolerance->type == OUTGROW_FLOAT ? fmin(0x1p-24, tolerance->rel / 2) : 0;
    int64_t rungs = (int64_t)ceil(1 / (2 * (tolerance->rel - rounding)));
    if (tolerance->bits > 0) {
        rungs = (int64_t)1 << bit_length((uint64_t)ceil(0.499 / tolerance->rel) - 1);
    }
    int top = exponent_for(tolerance->abs, rungs);
    int bottom = lowest_exponent(tolerance, values, count);
    if (tolerance->finest > 0 && exponent_for(tolerance->finest, rungs) > bottom) {
        bottom = exponent_for(tolerance->finest, rungs);
    }
    bottom = bottom > top ? top : bottom;
    bottom = bottom < LOWEST_EXPONENT ? LOWEST_EXPONENT : bottom;
    return (struct ladder){ldexp(1 / (double)rungs, bottom), rungs, top > bottom ? top - bottom : 0, 1};
}

struct ladder ladder_for(const struct tolerance *tolerance, const void *values, size_t count) {
    if (tolerance->lossless) {
        return (struct ladder){.unit = 1, .stride = 1};
    }
    if (tolerance->rel != INFINITY) {
        return relative_ladder(tolerance, values, count);
    }
    if (type_is_integer(tolerance->type)) {
        return (struct ladder){.unit = (2 * floor(fmin(tolerance->abs, 0x1p50))) + 1, .stride = 1};
    }
    return (struct ladder){.unit = tolerance->abs * (2 * SLACK / FINE), .stride = FINE};
}

double ladder_fine_limit(const struct ladder *ladder, int type) {
    return ladder->rungs > 0 || type_is_integer(type) ? 0 : ladder->unit * (type == OUTGROW_FLOAT ? 0x1p15 : 0x1p44);
}

INLINE int64_t exponent_of(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (int64_t)(bits >> 52 & 0x7ff) - 1023;
}

// For an exponent within twice the range of a double's.
INLINE double scaled(double number, int64_t exponent) {
    uint64_t bits[] = {(uint64_t)((exponent / 2) + 1023) << 52, (uint64_t)(exponent - (exponent / 2) + 1023) << 52};
    double factors[2];
    memcpy(factors, bits, sizeof factors);
    return number * factors[0] * factors[1];
}

INLINE int64_t clamped(int64_t number, int64_t most) { return number < 0 ? 0 : number > most ? most : number; }

VECTORISED void ladder_climb(const struct ladder *ladder, size_t count, double *restrict numbers) {
    double rungs = (double)ladder->rungs;
    double per_rung = 1 / (ladder->unit * (double)ladder->stride);
    if (ladder->rungs == 0) {
        for (size_t i = 0; i < count; i++) {
            numbers[i] = __builtin_rint(numbers[i] * per_rung);
        }
        return;
    }
    int64_t bottom = exponent_of(ladder->unit * rungs * 1.5);
    for (size_t i = 0; i < count; i++) {
        int64_t octave = clamped(exponent_of(numbers[i]) - bottom, ladder->octaves);
        double within = __builtin_rint(scaled(fabs(numbers[i]), -octave) * per_rung);
        numbers[i] = copysign(within + ((double)octave * rungs), numbers[i]);
    }
}

// The only inexact operation is one multiplication, which no compiler has reason to rearrange.
VECTORISED void ladder_descend(const struct ladder *ladder, size_t count, double *restrict numbers) {
    double unit = ladder->unit;
    if (ladder->rungs == 0) {
        for (size_t i = 0; i < count; i++) {
            numbers[i] *= unit;
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        int64_t rung = (int64_t)fabs(numbers[i]);
        int64_t octave = clamped((rung / ladder->rungs) - 1, ladder->octaves);
        numbers[i] = copysign(scaled((double)(rung - (octave * ladder->rungs)) * unit, octave), numbers[i]);
    }
}

void ladder_put(struct sink *sink, const struct ladder *ladder) {
    put_bytes(sink, &ladder->unit, sizeof ladder->unit);
    put_number(sink, (uint64_t)ladder->rungs);
    put_number(sink, (uint64_t)ladder->octaves);
    put_number(sink, (uint64_t)ladder->stride);
}

struct ladder ladder_take(struct source *source) {
    struct ladder ladder;
    memcpy(&ladder.unit, take_bytes(source, sizeof ladder.unit), sizeof ladder.unit);
    ladder.rungs = (int64_t)take_number(source, MOST_RUNGS);
    ladder.octaves = (int64_t)take_number(source, MOST_OCTAVES);
    ladder.stride = (int64_t)take_number(source, FINE);
    return ladder;
}
