#include "codec/bounded/block.h"

// The sample is a box in the middle of the grid, of about this share of it.
enum { PARTS = 16, FEWEST_POINTS = 1 << 13, MOST_POINTS = 1 << 16, MOST_PLANES = 4, MOST_WIDTH = 256 };
// Interpolation gains only where most points cost less than this many bits.
enum { BITS_FOR_INTERPOLATION = 3 };
// The weights and tables of a prediction weigh more in a sample than in the whole.
enum { PARTS_FOR_MODELS = 16, BYTES_FOR_MODELS = 256 };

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

static void copy_sample(const struct grid *grid, const char *values, size_t width, const struct grid *sample,
                        char *into) {
    for (size_t row = 0; row < sample->planes * sample->height; row++) {
        size_t plane = ((grid->planes - sample->planes) / 2) + (row / sample->height);
        size_t y = ((grid->height - sample->height) / 2) + (row % sample->height);
        size_t offset = (((plane * grid->height) + y) * grid->width) + ((grid->width - sample->width) / 2);
        memcpy(into + (row * sample->width * width), values + (offset * width), sample->width * width);
    }
}

struct candidate {
    struct block block;
    const struct tolerance *tolerance;
    struct outgrow_codec_settings settings;
    const void *values;
};

static struct sink encoded(struct work *work, struct candidate candidate, enum outgrow_codec_method method) {
    struct sink sink = sink_new(work, grid_most_bytes(grid_count(&candidate.block.grid)));
    candidate.settings.method = method;
    block_put(work, &sink, candidate.block, candidate.tolerance, &candidate.settings, candidate.values);
    return sink;
}

static size_t size_with(struct work *work, struct candidate candidate, enum outgrow_codec_method method) {
    size_t mark = work->used;
    struct sink sink = encoded(work, candidate, method);
    work->used = mark;
    return sink_size(&sink);
}

struct ranking {
    enum outgrow_codec_method predictor, winner;
};

static struct ranking rank_by_sample(struct work *work, struct candidate whole) {
    struct candidate sample = whole;
    sample.block.grid = sample_shape(&whole.block.grid);
    size_t count = grid_count(&sample.block.grid);
    size_t width = value_bytes(whole.block.type);
    char *values = work_take(work, count * width);
    copy_sample(&whole.block.grid, whole.values, width, &sample.block.grid, values);
    sample.values = values;

    struct ranking ranking = {OUTGROW_LORENZO, OUTGROW_LORENZO};
    size_t least = size_with(work, sample, OUTGROW_LORENZO);
    if (8 * least < BITS_FOR_INTERPOLATION * count) {
        size_t size = size_with(work, sample, OUTGROW_INTERPOLATION);
        if (size < least + (least / PARTS_FOR_MODELS)) {
            ranking = (struct ranking){OUTGROW_INTERPOLATION, OUTGROW_INTERPOLATION};
            least = size;
        }
    }
    static const enum outgrow_codec_method others[] = {OUTGROW_ALLQUANT, OUTGROW_DELTA, OUTGROW_FAST};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        size_t size = size_with(work, sample, others[i]) + BYTES_FOR_MODELS;
        ranking.winner = size < least ? others[i] : ranking.winner;
        least = size < least ? size : least;
    }
    return ranking;
}

// A chain without a model has an unfair lead in a sample, so it must also win on the whole block.
void block_put_best(struct work *work, struct sink *sink, struct block block, const struct tolerance *tolerance,
                    const struct outgrow_codec_settings *settings, const void *values) {
    size_t mark = work->used;
    struct candidate whole = {block, tolerance, *settings, values};
    struct ranking ranking = rank_by_sample(work, whole);
    struct sink best = encoded(work, whole, ranking.predictor);
    if (ranking.winner != ranking.predictor) {
        struct sink rival = encoded(work, whole, ranking.winner);
        best = sink_size(&rival) < sink_size(&best) ? rival : best;
    }
    put_bytes(sink, best.start, sink_size(&best));
    work->used = mark;
}
