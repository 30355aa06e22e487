// A patch is the distance from the last one, and what must be added to a value's bits.
#include "codec/bounded/block.h"
#include "codec/bounded/coders.h"

static size_t most_patch_bytes(size_t count) { return count * (4 + MOST_NUMBER_BYTES); }

// For up to a tile. Encoder and decoder both get their values from here.
VECTORISED void block_restore(const struct block *block, size_t first, size_t count, void *values) {
    double numbers[TILE];
    double base = (double)block->base;
    double stride = (double)block->ladder.stride;
    if (block->wide != NULL) {
        for (size_t i = 0; i < count; i++) {
            int64_t rung = block->wide[first + i];
            numbers[i] = rung >= -(int64_t)HIGHEST_RUNG && rung <= (int64_t)HIGHEST_RUNG ? (double)rung * stride : 0;
        }
    } else {
        const int32_t *restrict points = block->grid.points + first;
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (points[i] + base) * stride;
        }
    }
    ladder_descend(&block->ladder, count, numbers);
    values_store(block->type, numbers, count, values);
    if (block->grid.mask != NULL) {
        values_blend(block->type, block->grid.mask + first, block->masked_bits, count, values);
    }
}

static bool is_acceptable(const struct block *block, const struct tolerance *tolerance, double wanted, double got) {
    const struct ladder *ladder = &block->ladder;
    return !tolerance->lossless && __builtin_fabs(got - wanted) <= allowed_error(tolerance, wanted) &&
           !is_special(tolerance, wanted) && !is_special(tolerance, got) &&
           !is_pinned(wanted, ladder->unit, 1 / ladder->unit, ladder_fine_limit(ladder, block->type),
                      block->type == OUTGROW_FLOAT);
}

// A quick test that passes nothing unacceptable. A special value is masked, and so comes back as some special one.
VECTORISED static void find_suspects(const struct block *block, const struct tolerance *given, const void *values,
                                     const void *restored, size_t count, uint8_t *restrict suspects) {
    double wanted[TILE];
    double got[TILE];
    values_load(block->type, values, 0, count, wanted);
    values_load(block->type, restored, 0, count, got);
    const struct tolerance tolerance = *given;
    double per_unit = 1 / block->ladder.unit;
    double most_rung = ladder_fine_limit(&block->ladder, block->type) * per_unit * (1 + 0x1p-10);
    double rounding = block->type == OUTGROW_FLOAT ? 0x1p-23 : 0x1p-50;
    bool may_be_inexact = block->type >= OUTGROW_INT64;
    for (size_t i = 0; i < count; i++) {
        double rung = __builtin_fabs(wanted[i] * per_unit);
        int may_be_pinned = (__builtin_fabs(rung - __builtin_rint(rung)) <= rung * rounding) & (rung <= most_rung);
        int doubtful = !(__builtin_fabs(got[i] - wanted[i]) <= allowed_error(&tolerance, wanted[i])) |
                       is_special(&tolerance, got[i]) | tolerance.lossless;
        int may_differ = (got[i] != wanted[i]) | may_be_inexact | (wanted[i] == 0); // in its sign
        suspects[i] = (uint8_t)(may_differ & (doubtful | may_be_pinned));
    }
}

static bool suits_single_precision(const struct block *block, const struct tolerance *tolerance) {
    return block->type == OUTGROW_FLOAT && tolerance->has_one_special && tolerance->special[0] != 0 &&
           block->ladder.rungs == 0 && tolerance->abs > 0x1p-100 && tolerance->abs < 0x1p100;
}

// The same for the commonest case, with twice as many values in a vector, and wider margins.
VECTORISED static void find_float_suspects(const struct block *block, const struct tolerance *tolerance,
                                           const float *restrict wanted, const float *restrict got, size_t count,
                                           uint8_t *restrict suspects) {
    float per_unit = (float)(1 / block->ladder.unit);
    float most_rung = (float)(ladder_fine_limit(&block->ladder, block->type) * per_unit * (1 + 0x1p-10));
    float allowed = (float)(tolerance->abs * (1 - 0x1p-22));
    float least = (float)tolerance->least;
    float most = (float)tolerance->most;
    float special = (float)tolerance->special[0];
    for (size_t i = 0; i < count; i++) {
        float rung = __builtin_fabsf(wanted[i] * per_unit);
        int may_be_pinned = (__builtin_fabsf(rung - __builtin_rintf(rung)) <= rung * 0x1p-22F) & (rung <= most_rung);
        int fits =
            (__builtin_fabsf(got[i] - wanted[i]) <= allowed) & (got[i] > least) & (got[i] < most) & (got[i] != special);
        suspects[i] = (uint8_t)((got[i] != wanted[i]) & (may_be_pinned | !fits));
    }
}

// What must be added to the bits of a suspect. Zero if it can stay.
static int64_t patch_for(const struct block *block, const struct tolerance *tolerance, const void *values,
                         const void *restored, size_t index) {
    double wanted = 0;
    double got = 0;
    values_load(block->type, values, index, 1, &wanted);
    values_load(block->type, restored, index, 1, &got);
    uint64_t change = value_bits(block->type, values, index) - value_bits(block->type, restored, index);
    unsigned spare = 64 - (8 * (unsigned)value_bytes(block->type));
    return is_acceptable(block, tolerance, wanted, got) ? 0 : (int64_t)(change << spare) >> spare;
}

void patches_put(struct work *work, struct sink *sink, const struct block *block, const struct tolerance *tolerance,
                 const void *values) {
    size_t count = grid_count(&block->grid);
    struct sink patches = sink_new(work, most_patch_bytes(count));
    size_t next = 0;
    for (size_t first = 0; first < count; first += TILE) {
        size_t length = tile_length(first, count);
        const void *tile = (const char *)values + (first * value_bytes(block->type));
        double restored[TILE];
        uint8_t suspects[TILE];
        block_restore(block, first, length, restored);
        if (suits_single_precision(block, tolerance)) {
            find_float_suspects(block, tolerance, tile, (const void *)restored, length, suspects);
        } else {
            find_suspects(block, tolerance, tile, restored, length, suspects);
        }
        for (const uint8_t *at = suspects; (at = memchr(at, 1, (size_t)(suspects + length - at))) != NULL; at++) {
            size_t index = (size_t)(at - suspects);
            int64_t change = patch_for(block, tolerance, tile, restored, index);
            if (change != 0) {
                put_number(&patches, first + index - next);
                put_signed(&patches, change);
                next = first + index + 1;
            }
        }
    }
    coder_put(work, sink, &patches, OUTGROW_USUAL_CODER);
}

void patches_take(struct source *source, const struct block *block, void *values) {
    size_t count = grid_count(&block->grid);
    struct source patches = coder_take(source, most_patch_bytes(count));
    for (size_t next = 0; source_left(&patches) > 0; next++) {
        next += take_number(&patches, count);
        work_expect(source->work, next < count);
        uint64_t change = unfolded(take_number(&patches, UINT64_MAX));
        value_set_bits(block->type, values, next, value_bits(block->type, values, next) + change);
    }
}
