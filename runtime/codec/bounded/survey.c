#include "codec/bounded/block.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// Shares of a block above which a kind of value is not left to the patches.
enum { PARTS_FOR_ZEROS = 200, PARTS_FOR_PINS = 40, PARTS_FOR_OUTLIERS = 50, PARTS_FOR_STORING = 4 };
enum { SAMPLES = 63, SKIP = 31 };

struct census {
    size_t special, zeros, pinned, pinned_finely;
    bool has_large; // beyond the ladder's fine limit
};

VECTORISED static size_t mask_tile(const struct tolerance *given, const void *values, const double *restrict numbers,
                                   size_t count, uint8_t *restrict mask) {
    const struct tolerance tolerance = *given;
    if (tolerance.type == OUTGROW_FLOAT && tolerance.has_one_special && tolerance.least == -DBL_MAX &&
        tolerance.most == DBL_MAX) {
        const float *restrict floats = values;
        float special = (float)tolerance.special[0];
        for (size_t i = 0; i < count; i++) {
            mask[i] = (uint8_t)((floats[i] == special) | !(fabsf(floats[i]) <= FLT_MAX));
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            mask[i] = (uint8_t)is_special(&tolerance, numbers[i]);
        }
    }
    uint16_t masked = 0;
    for (size_t i = 0; i < count; i++) {
        masked += mask[i];
    }
    return masked;
}

VECTORISED static bool has_large(const double *restrict numbers, const uint8_t *restrict mask, size_t count,
                                 double limit) {
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= (fabs(numbers[i]) > limit) & !mask[i];
    }
    return any;
}

// Each count stands for those of the values that it skips.
static void count_pins(const struct block *block, const double *numbers, const uint8_t *mask, size_t count,
                       struct census *census) {
    double unit = block->ladder.unit;
    double per_unit = 1 / unit;
    double limit = ladder_fine_limit(&block->ladder, block->type);
    for (size_t i = 0; i < count; i += SKIP) {
        census->zeros += !mask[i] && numbers[i] == 0 ? SKIP : 0;
        if (is_pinned(numbers[i], unit, per_unit, limit, block->type == OUTGROW_FLOAT) && !mask[i] && numbers[i] != 0) {
            census->pinned += SKIP;
            census->pinned_finely += (int64_t)rint(numbers[i] * per_unit) % FINE != 0 ? SKIP : 0;
        }
    }
}

static struct census take_census(struct block *block, const struct tolerance *tolerance, const void *values,
                                 bool quickly) {
    struct census census = {.has_large = quickly};
    double safe = ladder_fine_limit(&block->ladder, block->type) - (FINE * block->ladder.unit);
    double numbers[TILE];
    for (size_t first = 0, count = grid_count(&block->grid); first < count; first += TILE) {
        size_t length = tile_length(first, count);
        uint8_t *mask = block->grid.mask + first;
        values_load(block->type, values, first, length, numbers);
        census.special +=
            mask_tile(tolerance, (const char *)values + (first * value_bytes(block->type)), numbers, length, mask);
        census.has_large = census.has_large || has_large(numbers, mask, length, safe);
        count_pins(block, numbers, mask, length, &census);
    }
    return census;
}

static int by_size(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

// The first point with this mask from each of some evenly spaced places. Returns how many there are.
static size_t sample(const struct grid *grid, int masked, size_t indices[SAMPLES]) {
    size_t count = grid_count(grid);
    size_t found = 0;
    for (size_t part = 0; part < SAMPLES; part++) {
        size_t start = part * count / SAMPLES;
        const uint8_t *point = memchr(grid->mask + start, masked, ((part + 1) * count / SAMPLES) - start);
        if (point != NULL) {
            indices[found++] = (size_t)(point - grid->mask);
        }
    }
    return found;
}

// By majority vote. The others that are masked become patches.
static uint64_t commonest_masked(const struct block *block, const void *values) {
    size_t indices[SAMPLES];
    uint64_t leader = 0;
    size_t lead = 0;
    for (size_t i = sample(&block->grid, 1, indices); i > 0; i--) {
        uint64_t bits = value_bits(block->type, values, indices[i - 1]);
        leader = lead == 0 ? bits : leader;
        lead = bits == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

static int64_t median_rung(const struct block *block, const void *values) {
    size_t indices[SAMPLES];
    double numbers[SAMPLES] = {0};
    size_t count = sample(&block->grid, 0, indices);
    for (size_t i = 0; i < count; i++) {
        values_load(block->type, values, indices[i], 1, &numbers[i]);
    }
    qsort(numbers, count, sizeof *numbers, by_size);
    ladder_climb(&block->ladder, 1, &numbers[count / 2]);
    return fabs(numbers[count / 2]) <= HIGHEST_RUNG ? (int64_t)numbers[count / 2] : 0;
}

// A value that is not pinned goes to a coarse rung, since on a fine one it might not be known again.
static void climb_keeping_pins(const struct block *block, size_t count, double *numbers) {
    double unit = block->ladder.unit;
    double limit = ladder_fine_limit(&block->ladder, block->type);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = is_pinned(numbers[i], unit, 1 / unit, limit, block->type == OUTGROW_FLOAT)
                         ? rint(numbers[i] * (1 / unit))
                         : FINE * rint(numbers[i] * (1 / (unit * FINE)));
    }
}

// Returns how many lie out of reach. Those get the base.
VECTORISED static size_t place_tile(struct block *block, const double *restrict rungs, size_t first, size_t count) {
    const uint8_t *restrict mask = block->grid.mask + first;
    double base = (double)block->base;
    size_t outliers = 0;
    if (block->wide != NULL) {
        for (size_t i = 0; i < count; i++) {
            bool reached = fabs(rungs[i]) <= HIGHEST_RUNG;
            block->wide[first + i] = reached && !mask[i] ? (int64_t)rungs[i] : block->base;
            outliers += !reached && !mask[i];
        }
        return outliers;
    }
    int32_t *restrict points = block->grid.points + first;
    for (size_t i = 0; i < count; i++) {
        points[i] = (int32_t)(fabs(rungs[i] - base) < GRID_REACH ? rungs[i] - base : GRID_REACH);
    }
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++) {
        beyond += (points[i] == GRID_REACH) & !mask[i];
        points[i] = points[i] == GRID_REACH ? 0 : points[i];
    }
    return beyond;
}

static size_t place(struct block *block, const void *values, bool keeping_pins) {
    double numbers[TILE];
    size_t outliers = 0;
    block->base = median_rung(block, values);
    for (size_t first = 0, count = grid_count(&block->grid); first < count; first += TILE) {
        size_t length = tile_length(first, count);
        values_load(block->type, values, first, length, numbers);
        keeping_pins ? climb_keeping_pins(block, length, numbers) : ladder_climb(&block->ladder, length, numbers);
        outliers += place_tile(block, numbers, first, length);
    }
    return outliers;
}

int block_survey(struct work *work, struct block *block, const struct tolerance *tolerance, const void *values,
                 enum outgrow_codec_method method) {
    size_t count = grid_count(&block->grid);
    block->ladder = ladder_for(tolerance, values, count);
    block->grid.mask = work_take(work, count);
    block->grid.points = work_take(work, count * sizeof(int32_t));

    bool has_fine = block->ladder.stride == FINE;
    bool predicts = method == OUTGROW_LORENZO || method == OUTGROW_INTERPOLATION;
    struct census census = take_census(block, tolerance, values, !predicts && method != OUTGROW_ZFP);
    // Zero lies on a rung, so a predictor may not move it.
    if (predicts && !type_is_integer(block->type) && census.special == 0 && census.zeros > count / PARTS_FOR_ZEROS) {
        for (size_t i = 0; i < count; i++) {
            block->grid.mask[i] = value_bits(block->type, values, i) == 0;
        }
        census.special = census.zeros;
        census.zeros = 0;
    }
    bool keeping_pins = has_fine && census.pinned_finely > count / PARTS_FOR_PINS;
    bool moves_freely = has_fine && !census.has_large && census.pinned + census.zeros <= count / PARTS_FOR_PINS;
    block->ladder.stride = keeping_pins || moves_freely ? 1 : block->ladder.stride;
    block->masked_bits = commonest_masked(block, values);
    if (method == OUTGROW_DELTA || place(block, values, keeping_pins) > count / PARTS_FOR_OUTLIERS) {
        moves_freely = false;
        block->ladder.stride = has_fine && !keeping_pins ? FINE : 1;
        block->wide = work_take(work, count * sizeof *block->wide);
        if (place(block, values, keeping_pins) > count / PARTS_FOR_STORING) {
            return 0;
        }
    }
    block->grid.mask = census.special > 0 ? block->grid.mask : NULL;
    return moves_freely && !keeping_pins ? FINE : 1;
}
