#include "codec/bounded/tolerance.h"

#include <float.h>
#include <math.h>

// So that the bound also holds for someone who checks it in single precision.
#define MARGIN (1 - 0x1p-20)

enum { MOST_DIGITS = 17, MOST_BITS = 52 };

static bool is_quantity(double number) { return number >= 0 && number <= DBL_MAX; }

static bool are_valid(const struct outgrow_codec_settings *settings) {
    return is_quantity(settings->abs) && is_quantity(settings->rel) && is_quantity(settings->finest) &&
           is_quantity(settings->range) && (uint32_t)settings->digits <= MOST_DIGITS &&
           (uint32_t)settings->bits <= MOST_BITS && (uint32_t)settings->method <= OUTGROW_DELTA &&
           (uint32_t)settings->coder <= OUTGROW_ZSTD &&
           (uint32_t)settings->special_count <= OUTGROW_CODEC_MAX_SPECIALS &&
           (settings->finest == 0 || settings->rel > 0);
}

void tolerance_widen(const struct tolerance *tolerance, const void *values, size_t count, bool with_zeros,
                     double extremes[2]) {
    double numbers[TILE];
    for (size_t first = 0; first < count; first += TILE) {
        size_t length = tile_length(first, count);
        values_load(tolerance->type, values, first, length, numbers);
        for (size_t i = 0; i < length; i++) {
            if (!is_special(tolerance, numbers[i]) && (with_zeros || numbers[i] != 0)) {
                extremes[0] = numbers[i] < extremes[0] ? numbers[i] : extremes[0];
                extremes[1] = numbers[i] > extremes[1] ? numbers[i] : extremes[1];
            }
        }
    }
}

// Only one chunk is known here, and it may be rewritten with a wider range. Each time that doubles the tolerance, the
// earlier values move again, by a sum of less than twice the last one. Zeros may be padding.
static double of_range(const struct tolerance *tolerance, double fraction, const void *values, size_t count) {
    double extremes[] = {INFINITY, -INFINITY};
    tolerance_widen(tolerance, values, count, false, extremes);
    double half = ((extremes[1] / 2) - (extremes[0] / 2)) * (fraction / (1 + (2 * fraction)));
    return half >= DBL_MIN ? ldexp(1, ilogb(half)) : 0;
}

static double given_or_infinite(double quantity) { return quantity > 0 ? quantity : INFINITY; }

struct tolerance tolerance_of(struct work *work, int type, const struct outgrow_codec_settings *settings,
                              const void *values, size_t count) {
    if (!are_valid(settings)) {
        work_fail(work, OUTGROW_CODEC_INVALID);
    }
    double largest = type >= OUTGROW_INT64 ? 0x1p53 - 1 : DBL_MAX; // beyond which a double would not be exact
    struct tolerance tolerance = {
        .type = type, .bits = settings->bits, .has_one_special = true, .least = -largest, .most = largest};
    for (int i = 0; i < OUTGROW_CODEC_MAX_SPECIALS; i++) {
        double special = i < settings->special_count ? settings->special[i] : NAN;
        tolerance.special[i] = type == OUTGROW_FLOAT ? (float)special : special;
        tolerance.has_one_special &=
            i == 0 || i >= settings->special_count || tolerance.special[i] == tolerance.special[0];
    }
    if (settings->has_valid_range) {
        tolerance.least = fmax(tolerance.least, settings->valid_min);
        tolerance.most = fmin(tolerance.most, settings->valid_max);
    }
    tolerance.abs = given_or_infinite(settings->abs);
    if (settings->range > 0 && values != NULL) {
        tolerance.abs = fmin(tolerance.abs, of_range(&tolerance, settings->range, values, count));
    }
    double of_digits = settings->digits > 0 ? pow(10, -settings->digits) / 2 : INFINITY;
    double strict = fmin(of_digits, settings->bits > 0 ? ldexp(1, -settings->bits - 1) : INFINITY);
    tolerance.rel = fmin(strict, given_or_infinite(settings->rel)) * MARGIN;
    tolerance.finest = strict == INFINITY ? settings->finest * MARGIN : 0;
    tolerance.abs *= type_is_integer(type) ? 1 : MARGIN;
    tolerance.lossless = tolerance.abs < 0x1p-1000 || tolerance.rel < 0x1p-40 ||
                         (tolerance.abs == INFINITY && tolerance.rel == INFINITY);
    return tolerance;
}
