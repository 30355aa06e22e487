// A block's rungs, less a base, as the chains see them.
#pragma once

#include "codec/bounded/bytes.h"

// So far from the base a rung may lie.
enum { GRID_REACH = 1 << 27 };

struct grid {
    size_t planes, height, width;
    size_t period; // with four dimensions or more, the planes between two steps of the fourth; else zero
    int32_t *points;
    uint8_t *mask; // one where a point has no value of its own; null if none is
};

INLINE size_t grid_count(const struct grid *grid) { return grid->planes * grid->height * grid->width; }

// No chain writes more.
INLINE size_t grid_most_bytes(size_t count) { return (count * 9) + (1 << 16); }

// A chain's encoder may change masked points, and move the others by up to step / 2. It leaves what the decoder will
// get. Their sums wrap around, so that damaged data does no harm.
INLINE int32_t wrapping_sum(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }
INLINE int32_t wrapping_difference(int32_t a, int32_t b) { return (int32_t)((uint32_t)a - (uint32_t)b); }

// planes.c: differences from the neighbours, in bit planes.
void planes_put(struct work *work, struct sink *sink, struct grid *grid, enum outgrow_codec_coder coder);
void planes_take(struct source *source, struct grid *grid);

// packing.c: each point in the same number of bits.
void packing_put(struct work *work, struct sink *sink, struct grid *grid, enum outgrow_codec_coder coder);
void packing_take(struct source *source, struct grid *grid);

// prediction.c: Lorenzo prediction on a coarse grid, then so many levels of interpolation.
void prediction_put(struct work *work, struct sink *sink, struct grid *grid, int step, int levels);
void prediction_take(struct source *source, struct grid *grid);

// zfp.c. It may move a point further, which costs a patch.
void zfp_put(struct work *work, struct sink *sink, struct grid *grid, int step);
void zfp_take(struct source *source, struct grid *grid);

// mask.c
void mask_put(struct work *work, struct sink *sink, const struct grid *grid, bool quickly);
void mask_take(struct source *source, struct grid *grid);

// Gives each masked point the value before it.
void grid_fill_masked(struct grid *grid);
