// The strong chain. Each point is predicted from those that the decoder has already, and corrected by a whole number of
// steps.
//
// Prediction on reconstructed values, and interpolation from coarse to fine, follow SZ (Di, Cappello, Liang, Zhao and
// colleagues). Trained weights and contexts come from lossless image coding.
#include "codec/bounded/corrections.h"

enum { MOST_LEVELS = 8, MOST_STEP = 255, FEWEST_POINTS_TO_TRAIN = 1500, FINEST_STEP = 5 };
enum { CURVE_FEATURE = SERIAL_FEATURES };

struct coding {
    struct pass pass;
    int32_t step;
    int32_t weights[FEATURES];
    int32_t *sums, *corrections, *scratch;
    struct entropy_sink sink;
    struct entropy_source source;
};

// All that does not depend on the row's own corrections.
VECTORISED static void prepare_row(struct coding *coding) {
    const struct pass *pass = &coding->pass;
    size_t width = pass->width;
    uint32_t *restrict sums = (uint32_t *)coding->sums;
    for (size_t x = 0; x < width; x++) {
        sums[x] = 1 << (WEIGHT_BITS - 1);
    }
    for (int i = SERIAL_FEATURES; i < FEATURES && !pass->is_first; i += 3) {
        const uint32_t *const *features = (const uint32_t *const *)&pass->features[i];
        const uint32_t *restrict a = features[0];
        const uint32_t *restrict b = features[1];
        const uint32_t *restrict c = features[2];
        uint32_t weights[] = {(uint32_t)coding->weights[i], (uint32_t)coding->weights[i + 1],
                              (uint32_t)coding->weights[i + 2]};
        for (size_t x = 0; (weights[0] | weights[1] | weights[2]) != 0 && x < width; x++) {
            sums[x] += (weights[0] * a[x]) + (weights[1] * b[x]) + (weights[2] * c[x]);
        }
    }
}

// The encoder finds the details as wanted in the row, and both leave them as decoded.
INLINE void predict_row(struct coding *coding, bool encoding, bool has_mask) {
    const struct pass pass = coding->pass;
    const int32_t *restrict sums = coding->sums;
    int32_t *restrict corrections = coding->corrections;
    int32_t *restrict details = pass.row.detail;
    bool trained = !pass.is_first || pass_rows(&pass) == 1;
    const int32_t *weights = trained ? coding->weights : (const int32_t[SERIAL_FEATURES]){1 << WEIGHT_BITS};
    int64_t of[] = {weights[0] + weights[1], weights[2] - weights[1], weights[3] - weights[2], -weights[3]};
    uint32_t step = (uint32_t)coding->step;
    // Where this rounds a huge error the wrong way, a patch follows.
    int64_t per_step = (((int64_t)1 << 32) + (step / 2)) / step;
    int64_t before[] = {0, 0, 0, 0};
    for (size_t x = 0; x < pass.width; x++) {
        int32_t detail = 0;
        if (has_mask && pass.masked[x]) {
            detail = pass_masked_detail(&pass, x, (int32_t)before[0]);
            corrections[x] = 0;
        } else {
            int64_t sum = sums[x] + (of[3] * before[3]) + (of[2] * before[2]) + (of[1] * before[1]);
            int32_t predicted = (int32_t)((sum + (of[0] * before[0])) >> WEIGHT_BITS);
            if (encoding) {
                corrections[x] =
                    (int32_t)(((wrapping_difference(details[x], predicted) * per_step) + ((int64_t)1 << 31)) >> 32);
            }
            detail = wrapping_sum(predicted, (int32_t)((uint32_t)corrections[x] * step));
        }
        details[x] = detail;
        before[3] = before[2];
        before[2] = before[1];
        before[1] = before[0];
        before[0] = detail;
    }
}

INLINE void code_pass(struct work *work, struct coding *coding, bool encoding) {
    struct pass *pass = &coding->pass;
    for (size_t row = 0; row < pass_rows(pass); row++) {
        pass_begin_row(pass, row, NULL);
        prepare_row(coding);
        if (encoding) {
            pass_load_details(pass, pass->row.detail);
        } else {
            corrections_take(&coding->source, pass, coding->corrections, coding->scratch);
            entropy_check(work, &coding->source);
        }
        pass->grid->mask != NULL ? predict_row(coding, encoding, true) : predict_row(coding, encoding, false);
        if (encoding) {
            corrections_put(&coding->sink, pass, coding->corrections, coding->scratch);
        }
        pass_store_details(pass);
    }
}

// Passes are numbered from the finest, at zero, to the coarse one. Returns whether it has points.
static bool begin_pass(struct work *work, struct coding *coding, struct grid *grid, int number, int levels) {
    enum direction direction = number == 2 * levels ? COARSE : number % 2 == 0 ? ALONG_Y : ALONG_X;
    coding->pass = pass_new(work, grid, direction, (size_t)1 << (number / 2));
    coding->sums = work_take(work, 3 * coding->pass.width * sizeof(int32_t));
    coding->corrections = coding->sums + coding->pass.width;
    coding->scratch = coding->corrections + coding->pass.width;
    memset(coding->weights, 0, sizeof coding->weights);
    // Without training: Lorenzo's predictor, or cubic interpolation.
    coding->weights[direction == COARSE ? 0 : CURVE_FEATURE] = (1 << WEIGHT_BITS) / (direction == COARSE ? 1 : 16);
    return pass_rows(&coding->pass) > 0;
}

static bool is_trained(const struct pass *pass) { return pass_rows(pass) * pass->width >= FEWEST_POINTS_TO_TRAIN; }

void prediction_put(struct work *work, struct sink *sink, struct grid *grid, int step, int levels) {
    size_t start = work->used;
    struct coding coding = {.sink = entropy_sink_new(work, corrections_most_tokens(grid_count(grid)))};
    struct sink models = sink_new(work, (size_t)((2 * MOST_LEVELS) + 1) * (FEATURES + 1) * MOST_NUMBER_BYTES);
    for (int number = 2 * levels; number >= 0; number--) {
        size_t mark = work->used;
        if (begin_pass(work, &coding, grid, number, levels)) {
            // The errors of coarse points spread to all finer ones.
            int finer = step - (number / 2);
            coding.step = step == 1 ? 1 : finer < FINEST_STEP ? FINEST_STEP : finer;
            put_number(&models, (uint64_t)coding.step);
            if (is_trained(&coding.pass)) {
                training_fit(work, &coding.pass, coding.step, coding.weights);
            }
            for (int i = 0; is_trained(&coding.pass) && i < FEATURES; i++) {
                put_signed(&models, coding.weights[i]);
            }
            code_pass(work, &coding, true);
        }
        work->used = mark;
    }
    put_number(sink, (uint64_t)levels);
    put_section(sink, &models);
    entropy_finish(work, &coding.sink, sink);
    work->used = start;
}

void prediction_take(struct source *source, struct grid *grid) {
    struct work *work = source->work;
    int levels = (int)take_number(source, MOST_LEVELS);
    struct source models = take_section(source);
    struct coding coding = {.source = entropy_source_new(source, corrections_most_tokens(grid->width))};
    for (int number = 2 * levels; number >= 0; number--) {
        size_t mark = work->used;
        if (begin_pass(work, &coding, grid, number, levels)) {
            coding.step = (int32_t)take_number(&models, MOST_STEP);
            work_expect(work, coding.step > 0);
            for (int i = 0; is_trained(&coding.pass) && i < FEATURES; i++) {
                coding.weights[i] = (int32_t)take_signed(&models, INT16_MAX);
            }
            code_pass(work, &coding, false);
        }
        work->used = mark;
    }
    entropy_check_end(work, &coding.source);
}
