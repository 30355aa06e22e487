#include "codec/bounded/pass.h"

enum { ARRAYS_IN_A_ROW = 4 };

static size_t count_from(size_t first, size_t step, size_t length) {
    return length > first ? (length - first + step - 1) / step : 0;
}

static size_t array_length(const struct pass *pass) { return pass->width + (2 * (size_t)ROW_MARGIN); }

struct pass pass_new(struct work *work, struct grid *grid, enum direction direction, size_t spacing) {
    struct pass pass = {.grid = grid, .direction = direction, .spacing = spacing};
    pass.first_x = direction == ALONG_X ? spacing : 0;
    pass.first_y = direction == ALONG_Y ? spacing : 0;
    pass.step_x = direction == ALONG_X ? 2 * spacing : spacing;
    pass.step_y = direction == COARSE ? spacing : 2 * spacing;
    pass.width = count_from(pass.first_x, pass.step_x, grid->width);
    pass.height = count_from(pass.first_y, pass.step_y, grid->height);
    size_t planes_back = grid->period > 0 ? grid->period : grid->planes > 2 ? 2 : grid->planes - 1;
    pass.kept_rows = (planes_back * pass.height) + 3;
    pass.kept_rows = pass.kept_rows < pass_rows(&pass) ? pass.kept_rows : pass_rows(&pass);
    // One more row stays empty, for those that do not exist.
    pass.rows = work_take_zeroed(work, (pass.kept_rows + 1) * ARRAYS_IN_A_ROW * array_length(&pass) * sizeof(int32_t));
    pass.base = work_take_zeroed(work, 3 * pass.width * sizeof(int32_t));
    pass.near = pass.base + pass.width;
    pass.far = pass.near + pass.width;
    pass.masked = work_take_zeroed(work, 2 * pass.width);
    pass.coastal = pass.masked + pass.width;
    return pass;
}

static struct row row_at(const struct pass *pass, size_t index, bool exists) {
    size_t length = array_length(pass);
    int32_t *start = pass->rows + ((exists ? index % pass->kept_rows : pass->kept_rows) * ARRAYS_IN_A_ROW * length);
    start += ROW_MARGIN;
    return (struct row){start, start + length, start + (2 * length), start + (3 * length)};
}

static void list_features(struct pass *pass, size_t index) {
    size_t height = pass->height;
    size_t y = index % height;
    size_t period = (pass->grid->period > 0 ? pass->grid->period : 2) * height;
    bool has_back = index >= height;
    struct row row = pass->row = row_at(pass, index, true);
    struct row up = pass->up = row_at(pass, index - 1, y > 0);
    struct row back = pass->back = row_at(pass, index - height, has_back);
    const int32_t *features[FEATURES - SERIAL_FEATURES] = {
        row.curve,
        row.curve - 1,
        row.curve + 1,
        row.slope,
        row.slope - 1,
        up.detail,
        up.detail - 1,
        up.detail + 1,
        up.curve,
        up.slope,
        row_at(pass, index - 2, y > 1).detail,
        back.detail,
        back.detail - 1,
        back.detail + 1,
        back.curve,
        row_at(pass, index - height - 1, has_back && y > 0).detail,
        row_at(pass, index - height + 1, has_back && y + 1 < height).detail,
        row_at(pass, index - period, index >= period).detail};
    memcpy(pass->features + SERIAL_FEATURES, features, sizeof features);
}

// The usual steps get loops of their own, which the compiler can vectorise.
#define WITH_STEP(step, statement)                                                                                     \
    if ((step) == 1) {                                                                                                 \
        const size_t each = 1;                                                                                         \
        statement;                                                                                                     \
    } else if ((step) == 2) {                                                                                          \
        const size_t each = 2;                                                                                         \
        statement;                                                                                                     \
    } else {                                                                                                           \
        const size_t each = (step);                                                                                    \
        statement;                                                                                                     \
    }

VECTORISED static void gather(int32_t *restrict to, const int32_t *restrict from, size_t step, size_t count) {
    WITH_STEP(step, for (size_t x = 0; x < count; x++) { to[x] = from[x * each]; })
}

VECTORISED static void add_mask(uint8_t *restrict to, const uint8_t *restrict from, size_t step, size_t count) {
    WITH_STEP(step, for (size_t x = 0; x < count; x++) { to[x] |= from[x * each]; })
}

// The base is the row above, or in a plane's first row the plane before.
VECTORISED static void prepare_coarse(struct pass *pass, size_t index, const int32_t *noise) {
    const struct grid *grid = pass->grid;
    size_t width = pass->width;
    size_t plane = grid->height * grid->width;
    size_t distance = index % pass->height > 0 ? pass->step_y * grid->width : plane;
    int32_t *restrict base = pass->base;
    int32_t *restrict curve = pass->row.curve;
    int32_t *restrict slope = pass->row.slope;
    if (pass->is_first) {
        memset(base, 0, width * sizeof *base);
        memset(curve, 0, width * sizeof *curve);
        memset(slope, 0, width * sizeof *slope);
        return;
    }
    gather(base, pass->points - distance, pass->step_x, width);
    for (size_t x = 0; noise != NULL && x < width; x++) {
        base[x] = wrapping_sum(base[x], noise[x]);
    }
    for (size_t x = 1; x < width; x++) {
        curve[x] = wrapping_difference(base[x], base[x - 1]);
    }
    bool has_back = index >= pass->height && index % pass->height > 0;
    gather(slope, has_back ? pass->points - distance - plane : base, has_back ? pass->step_x : 1, width);
    for (size_t x = 0; x < width; x++) {
        slope[x] = wrapping_difference(base[x], slope[x]);
    }
    if (grid->mask != NULL) {
        add_mask(pass->coastal, grid->mask + (pass->points - grid->points) - distance, pass->step_x, width);
    }
}

// Fetches the known points at an odd distance along the pass's direction, or the last ones if there are none so far
// out.
static void gather_known(struct pass *pass, int32_t *to, size_t y, int distance) {
    const struct grid *grid = pass->grid;
    ptrdiff_t spacing = (ptrdiff_t)pass->spacing;
    ptrdiff_t offset = distance * spacing;
    size_t first = 0;
    size_t end = pass->width;
    if (pass->direction == ALONG_Y) {
        while ((ptrdiff_t)y + offset < 0 || (ptrdiff_t)y + offset >= (ptrdiff_t)grid->height) {
            offset += distance < 0 ? 2 * spacing : -2 * spacing;
        }
        offset *= (ptrdiff_t)grid->width;
    } else {
        size_t known = count_from(0, pass->step_x, grid->width);
        size_t ahead = distance < 0 ? 0 : (size_t)(distance + 1) / 2;
        first = distance < -1;
        end = known < ahead + first ? first : known - ahead < end ? known - ahead : end;
        to[0] = pass->points[-spacing];
        for (size_t x = end; x < pass->width; x++) {
            to[x] = pass->points[(ptrdiff_t)((known - 1) * pass->step_x) - spacing];
        }
    }
    if (first < end) {
        offset += (pass->points - grid->points) + (ptrdiff_t)(first * pass->step_x);
        gather(to + first, grid->points + offset, pass->step_x, end - first);
    }
    if (first < end && grid->mask != NULL && (distance == 1 || distance == -1)) {
        add_mask(pass->coastal + first, grid->mask + offset, pass->step_x, end - first);
    }
}

VECTORISED static void prepare_between(struct pass *pass, size_t y) {
    int32_t *restrict before = pass->base;
    int32_t *restrict after = pass->near;
    int32_t *restrict curve = pass->row.curve;
    int32_t *restrict slope = pass->row.slope;
    const int32_t *far = pass->far;
    gather_known(pass, before, y, -1);
    gather_known(pass, after, y, 1);
    gather_known(pass, curve, y, -3);
    gather_known(pass, pass->far, y, 3);
    for (size_t x = 0, width = pass->width; x < width; x++) {
        int32_t sum = wrapping_sum(before[x], after[x]);
        slope[x] = wrapping_difference(after[x], before[x]);
        curve[x] = wrapping_difference(sum, wrapping_sum(curve[x], far[x]));
        before[x] = sum >> 1;
    }
}

void pass_begin_row(struct pass *pass, size_t index, const int32_t *noise) {
    const struct grid *grid = pass->grid;
    size_t y = pass->first_y + (index % pass->height * pass->step_y);
    size_t offset = (((index / pass->height * grid->height) + y) * grid->width) + pass->first_x;
    pass->points = grid->points + offset;
    pass->is_first = index == 0 && pass->direction == COARSE;
    list_features(pass, index);
    if (grid->mask != NULL) {
        memset(pass->masked, 0, 2 * pass->width);
        add_mask(pass->masked, grid->mask + offset, pass->step_x, pass->width);
    }
    if (pass->direction == COARSE) {
        prepare_coarse(pass, index, noise);
    } else {
        prepare_between(pass, y);
    }
}

VECTORISED void pass_load_details(const struct pass *pass, int32_t *restrict details) {
    const int32_t *restrict base = pass->base;
    const int32_t *restrict points = pass->points;
    size_t width = pass->width;
    WITH_STEP(
        pass->step_x,
        for (size_t x = 0; x < width; x++) { details[x] = wrapping_difference(points[x * each], base[x]); })
}

// The first row's details are whole values, which would mislead the next.
VECTORISED void pass_store_details(const struct pass *pass) {
    const int32_t *restrict base = pass->base;
    int32_t *restrict details = pass->row.detail;
    int32_t *restrict points = pass->points;
    size_t width = pass->width;
    WITH_STEP(
        pass->step_x, for (size_t x = 0; x < width; x++) { points[x * each] = wrapping_sum(base[x], details[x]); })
    if (pass->is_first) {
        memset(details, 0, width * sizeof *details);
    }
}
