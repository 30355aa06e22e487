// Only the encoder trains, and it stores the weights, so this arithmetic need not be the same everywhere.
#include "codec/bounded/pass.h"

#include <math.h>

// The last column is the detail to be predicted.
enum { COLUMNS = 24, TARGET = FEATURES, FEWEST_SAMPLES = 1500, MOST_SAMPLES = 12000, POINTS_FOR_A_SAMPLE = 24 };
enum { MOST_WEIGHT = 16 << WEIGHT_BITS };

typedef double equations[COLUMNS][COLUMNS];

// Errors have heavy tails, so a sample counts for less the rougher its surroundings are.
VECTORISED static void add_sample(equations sums, const struct pass *pass, size_t x, int32_t target, int step) {
    const int32_t *detail = pass->row.detail + x;
    double sample[COLUMNS] = {detail[-1], (double)detail[-1] - detail[-2], (double)detail[-2] - detail[-3],
                              (double)detail[-3] - detail[-4], [TARGET] = target};
    for (int i = SERIAL_FEATURES; i < FEATURES; i++) {
        sample[i] = pass->features[i][x];
    }
    double surprise =
        pass->direction == COARSE ? (double)target - detail[-1] : (double)target - (pass->row.curve[x] / 16.0);
    double roughness = fabs(sample[1]) + fabs(sample[2]) + fabs(surprise) +
                       fabs((double)pass->up.detail[x] - pass->up.detail[(ptrdiff_t)x - 1]) + (2.0 * step);
    double weight = 1 / (roughness * roughness);
    for (int i = 0; i < FEATURES; i++) {
        double scaled = weight * sample[i];
        for (int k = i / 4 * 4; k < COLUMNS; k++) {
            sums[i][k] += scaled * sample[k];
        }
    }
}

// Gaussian elimination on the upper triangle. A little damping keeps features that are absent, or alike, small.
static void solve(equations sums, int32_t weights[FEATURES]) {
    for (int i = 0; i < FEATURES; i++) {
        sums[i][i] = (sums[i][i] * (1 + 1e-9)) + 0.5;
    }
    for (int i = 0; i < FEATURES; i++) {
        for (int row = i + 1; row < FEATURES; row++) {
            double factor = sums[i][row] / sums[i][i];
            for (int k = row; k <= TARGET; k++) {
                sums[row][k] -= factor * sums[i][k];
            }
        }
    }
    // Each weight makes up for the rounding of the later ones.
    for (int i = FEATURES - 1; i >= 0; i--) {
        double rest = sums[i][TARGET] * (1 << WEIGHT_BITS);
        for (int k = i + 1; k < FEATURES; k++) {
            rest -= sums[i][k] * weights[k];
        }
        double weight = rest / sums[i][i];
        weights[i] = fabs(weight) <= MOST_WEIGHT ? (int32_t)rint(weight) : 0;
    }
}

// The neighbours that a prediction will see are off by up to half a step.
static const int32_t *make_noise(struct work *work, size_t count, int step) {
    int32_t *noise = work_take(work, count * sizeof *noise);
    uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = (state * 1664525) + 1013904223;
        noise[i] = (int32_t)((uint64_t)state * (uint64_t)step >> 32) - (step / 2);
    }
    return noise;
}

VECTORISED static void rehearse_row(struct pass *pass, int32_t *restrict targets, const int32_t *restrict noise) {
    int32_t *restrict details = pass->row.detail;
    pass_load_details(pass, targets);
    for (size_t x = 0, width = pass->width; x < width; x++) {
        details[x] = wrapping_sum(targets[x], noise[x]);
    }
    for (size_t x = 0; pass->grid->mask != NULL && x < pass->width; x++) {
        if (pass->masked[x]) {
            details[x] = pass_masked_detail(pass, x, details[(ptrdiff_t)x - 1]);
            pass->points[x * pass->step_x] = wrapping_sum(pass->base[x], details[x]);
        }
    }
}

void training_fit(struct work *work, struct pass *pass, int step, int32_t weights[FEATURES]) {
    enum { NOISE_SHIFTS = 1021, SHIFT_FOR_A_ROW = 97 };
    size_t mark = work->used;
    size_t rows = pass_rows(pass);
    size_t wanted = rows * pass->width / POINTS_FOR_A_SAMPLE;
    wanted = wanted < FEWEST_SAMPLES ? FEWEST_SAMPLES : wanted > MOST_SAMPLES ? MOST_SAMPLES : wanted;
    size_t gap = (rows * pass->width / wanted) | 1;
    const int32_t *noise = make_noise(work, pass->width + NOISE_SHIFTS, step);
    int32_t *targets = work_take(work, pass->width * sizeof *targets);
    equations sums = {0};
    for (size_t row = 0, x = 0; row < rows; row++, x -= pass->width) {
        pass_begin_row(pass, row, noise + ((row - 1) * SHIFT_FOR_A_ROW % NOISE_SHIFTS));
        rehearse_row(pass, targets, noise + (row * SHIFT_FOR_A_ROW % NOISE_SHIFTS));
        for (; x < pass->width; x += gap) {
            if (!pass->masked[x] && (!pass->is_first || rows == 1)) {
                add_sample(sums, pass, x, targets[x], step);
            }
        }
        if (pass->is_first) {
            memset(pass->row.detail, 0, pass->width * sizeof *targets);
        }
    }
    solve(sums, weights);
    work->used = mark;
}
