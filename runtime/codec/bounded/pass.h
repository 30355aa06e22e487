// One pass of prediction over a grid: all points of a coarse grid in turn, or those halfway between known ones.
//
// A point's base is the point above it in the first kind of pass, and the mean of its two known neighbours in the
// others. Its detail is what it has beyond its base. Details are predicted as a weighted sum of features: earlier
// details nearby, and the shape of what is known.
#pragma once

#include "codec/bounded/grid.h"

enum direction { COARSE, ALONG_X, ALONG_Y };

// The first features come from the same row, and so are known only point by point.
enum { SERIAL_FEATURES = 4, FEATURES = 22, WEIGHT_BITS = 10, ROW_MARGIN = 4 };

// These arrays have margins of zeros.
struct row {
    int32_t *detail, *curve, *slope;
    int32_t *size; // of the correction that was coded, in steps
};

struct pass {
    struct grid *grid;
    enum direction direction;
    size_t spacing; // of the finer grid that it completes
    size_t height, width;
    size_t first_y, step_y, first_x, step_x;
    size_t kept_rows;
    int32_t *rows;

    // The current row.
    int32_t *points; // in the grid
    int32_t *base, *near, *far;
    uint8_t *masked, *coastal; // the second if a point that the base comes from is masked
    bool is_first;
    struct row row, up, back;
    const int32_t *features[FEATURES];
};

// It has no rows if there are no such points.
struct pass pass_new(struct work *work, struct grid *grid, enum direction direction, size_t spacing);

INLINE size_t pass_rows(const struct pass *pass) { return pass->width == 0 ? 0 : pass->grid->planes * pass->height; }

// Rows must be taken in order. `noise`, if it is not null, is added to the points that a coarse pass builds on.
void pass_begin_row(struct pass *pass, size_t index, const int32_t *noise);

// Fetches the row's own points, as details.
void pass_load_details(const struct pass *pass, int32_t *details);
void pass_store_details(const struct pass *pass);

// A masked point takes after its neighbours.
INLINE int32_t pass_masked_detail(const struct pass *pass, size_t x, int32_t detail_before) {
    if (pass->direction != COARSE || x == 0) {
        return 0;
    }
    int32_t from_left = wrapping_sum(wrapping_difference(pass->base[x - 1], pass->base[x]), detail_before);
    return pass->is_first ? from_left : from_left / 2;
}

// training.c: the weights that fit a sample of the pass best, by least squares.
void training_fit(struct work *work, struct pass *pass, int step, int32_t weights[FEATURES]);
