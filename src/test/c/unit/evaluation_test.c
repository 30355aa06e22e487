#include "memory/evaluation.h"

#include "check.h"
#include "memory/budget.h"
#include "memory/range_set.h"

enum { BASE = 1 << 20, ROW_BYTES = 40000, TILES = 40, ROWS = 1000 };

struct tile {
    int64_t flags, base, size;
    struct dimension rows;
};

static struct tile tiles[TILES];

size_t budget_data(void) { return (size_t)ROWS * ROW_BYTES; }

static void touch_tiles(const void *captures, int64_t first, int64_t last) {
    const struct tile *all = captures;
    for (int64_t i = first; i <= last; i++) {
        struct dimension rows = all[i].rows;
        outgrow_touch(all[i].flags, all[i].base, all[i].size, 1, &rows);
    }
}

static struct evaluation evaluate_tiles(void) {
    struct evaluation result = {0};
    evaluate(touch_tiles, tiles, (struct iterations){0, TILES - 1, 1, 1, TILES - 1}, &result);
    CHECK(!result.incomplete);
    return result;
}

// The result is the rows of each kind, with only gaps of less than a page filled.
static void check_against_rows(struct evaluation *result) {
    for (int kind = 0; kind < TOUCH_KINDS; kind++) {
        struct buffer expected = {0};
        for (const struct tile *tile = tiles; tile < tiles + TILES; tile++) {
            for (int64_t row = 0; tile->flags == kind && row < tile->rows.count; row++) {
                size_t start = (size_t)(tile->base + (row * tile->rows.stride));
                BUFFER_PUSH(&expected, struct range, start, start + (size_t)tile->size);
            }
        }
        struct buffer *found = &result->addresses[kind];
        range_set_normalise(&expected, PAGE_BYTES);
        range_set_normalise(found, PAGE_BYTES);
        CHECK(found->size == expected.size);
        CHECK(expected.size == 0 || memcmp(found->bytes, expected.bytes, expected.size) == 0);
        buffer_free(&expected);
    }
    evaluation_free(result);
}

static void random_tiles_are_covered(void) {
    struct tile next = {0, BASE, 1, {ROW_BYTES, 3}};
    for (int round = 0; round < 500; round++) {
        for (int i = 0; i < TILES; i++) {
            next.flags = random_below(8) == 0 ? (int64_t)random_below(TOUCH_KINDS) : next.flags;
            next.rows.count = random_below(8) == 0 ? 1 + (int64_t)random_below(6) : next.rows.count;
            next.rows.stride = random_below(8) == 0 ? (int64_t)random_below(ROW_BYTES) - 9000 : next.rows.stride;
            next.base = i == 0 ? BASE : next.base + (int64_t)random_below(9000) - 2000;
            next.size = 1 + (int64_t)random_below(2000);
            tiles[i] = next;
        }
        struct evaluation result = evaluate_tiles();
        check_against_rows(&result);
    }
}

static void adjoining_tiles_cost_no_step_for_their_rows(void) {
    for (int64_t i = 0; i < TILES; i++) {
        tiles[i] = (struct tile){TOUCH_WRITES, BASE + (i * ROW_BYTES / TILES), ROW_BYTES / TILES, {ROW_BYTES, ROWS}};
    }
    struct evaluation result = evaluate_tiles();
    CHECK(result.steps < (size_t)2 * TILES);
    check_against_rows(&result);
}

int main(void) {
    random_tiles_are_covered();
    adjoining_tiles_cost_no_step_for_their_rows();
    return 0;
}
