// A block is a part of an array that is coded on its own, by one chain:
//
//   values ─ mask ─ ladder ─▶ rungs ─ chain ─▶ bytes ─ byte coder ─▶
//
// The encoder then works out what the decoder will get. Where that breaks the bound, it adds a patch that restores the
// value exactly. So no step before needs to be right for the bound to hold.
#pragma once

#include "codec/bounded/grid.h"
#include "codec/bounded/ladder.h"

enum chain { CHAIN_VALUES, CHAIN_WIDE, CHAIN_PLANES, CHAIN_PACKING, CHAIN_PREDICTION, CHAIN_ZFP };

// No rung is further from zero, so that a double holds it exactly even with its stride.
#define HIGHEST_RUNG 0x1p49

struct block {
    int type;
    struct grid grid;
    enum chain chain;
    struct ladder ladder;
    int64_t base;
    int64_t *wide; // instead of the grid's points, in CHAIN_WIDE
    uint64_t masked_bits;
};

// block.c. A block is never longer than its values and two numbers.
void block_put(struct work *work, struct sink *sink, struct block block, const struct tolerance *tolerance,
               const struct outgrow_codec_settings *settings, const void *values);
void block_take(struct source *source, struct block block, void *values);

// survey.c: chooses the mask and the rungs, and returns the step that a chain may take, or zero if values must be
// stored.
int block_survey(struct work *work, struct block *block, const struct tolerance *tolerance, const void *values,
                 enum outgrow_codec_method method);

// choice.c: block_put with the method that is best for a sample.
void block_put_best(struct work *work, struct sink *sink, struct block block, const struct tolerance *tolerance,
                    const struct outgrow_codec_settings *settings, const void *values);

// patches.c
void block_restore(const struct block *block, size_t first, size_t count, void *values);
void patches_put(struct work *work, struct sink *sink, const struct block *block, const struct tolerance *tolerance,
                 const void *values);
void patches_take(struct source *source, const struct block *block, void *values);

// Whether a value lies on a fine rung, and so may have come back from an earlier encoding. It must not move.
INLINE int is_pinned(double value, double unit, double per_unit, double limit, bool single) {
    double rung = __builtin_rint(value * per_unit) * unit;
    return (__builtin_fabs(value) <= limit) & ((single ? (double)(float)rung : rung) == value);
}
