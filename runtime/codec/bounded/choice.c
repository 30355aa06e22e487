#include "codec/bounded/block.h"

// The sample is a box in the middle of the grid, of about this share of it.
enum { PARTS = 16, FEWEST_POINTS = 1 << 13, MOST_POINTS = 1 << 16, MOST_PLANES = 4, MOST_WIDTH = 256 };
// Interpolation gains only where most points cost less than this many bits.
enum { BITS_FOR_INTERPOLATION = 3, LEVELS = 3 };
// Its weights and tables weigh more in a sample than in the whole.
enum { PARTS_FOR_MODELS = 16 };

static size_t at_most(size_t number, size_t most) { return number < most ? number : most; }

static struct grid sample_shape(const struct grid *grid) {
    size_t wanted = at_most(grid_count(grid) / PARTS, MOST_POINTS);
    wanted = wanted < FEWEST_POINTS ? FEWEST_POINTS : wanted;
    struct grid sample = {.planes = at_most(grid->planes, MOST_PLANES)};
    sample.height = at_most(grid->height, (wanted / sample.planes / at_most(grid->width, MOST_WIDTH)) + 1);
    sample.planes = at_most(grid->planes, (wanted / sample.height / at_most(grid->width, MOST_WIDTH)) + 1);
    sample.width = at_most(grid->width, (wanted / sample.planes / sample.height) + 1);
    return sample;
}

// Returns how many of its points are not masked.
static size_t copy_sample(const struct grid *grid, struct grid *sample) {
    size_t unmasked = grid_count(sample);
    for (size_t row = 0; row < sample->planes * sample->height; row++) {
        size_t plane = ((grid->planes - sample->planes) / 2) + (row / sample->height);
        size_t y = ((grid->height - sample->height) / 2) + (row % sample->height);
        size_t offset = (((plane * grid->height) + y) * grid->width) + ((grid->width - sample->width) / 2);
        memcpy(sample->points + (row * sample->width), grid->points + offset, sample->width * sizeof(int32_t));
        for (size_t x = 0; grid->mask != NULL && x < sample->width; x++) {
            unmasked -= sample->mask[(row * sample->width) + x] = grid->mask[offset + x];
        }
    }
    return unmasked;
}

int block_choose(struct work *work, struct block *block, int step, enum outgrow_codec_method method) {
    block->chain = CHAIN_PREDICTION;
    if (method != OUTGROW_BEST) {
        return method == OUTGROW_INTERPOLATION ? LEVELS : 0;
    }
    size_t mark = work->used;
    struct grid sample = sample_shape(&block->grid);
    sample.points = work_take(work, grid_count(&sample) * sizeof(int32_t));
    sample.mask = block->grid.mask == NULL ? NULL : work_take(work, grid_count(&sample));
    struct sink trial = sink_new(work, grid_most_bytes(grid_count(&sample)));
    size_t points = copy_sample(&block->grid, &sample);
    prediction_put(work, &trial, &sample, step, 0);
    size_t least = sink_size(&trial);
    int levels = 0;
    if (8 * least < BITS_FOR_INTERPOLATION * points) {
        copy_sample(&block->grid, &sample);
        trial.next = trial.start;
        prediction_put(work, &trial, &sample, step, LEVELS);
        levels = sink_size(&trial) < least + (least / PARTS_FOR_MODELS) ? LEVELS : 0;
    }
    work->used = mark;
    return levels;
}
