// The fast chain. Each point, less the one before and the one above, plus the one between those, is folded to a
// natural number. A group of 32 is a width, and a word for each of their bits up to that.
#include "codec/bounded/coders.h"
#include "codec/bounded/grid.h"

enum { GROUP = 32 };

typedef uint32_t group __attribute__((ext_vector_type(GROUP), aligned(4), may_alias));

union plane {
    bool each __attribute__((ext_vector_type(GROUP)));
    uint32_t bits;
};

static size_t groups_in(const struct grid *grid) { return (grid_count(grid) + GROUP - 1) / GROUP; }

INLINE uint32_t fold(uint32_t number) { return (number << 1) ^ (0 - (number >> 31)); }

// Rows run on into each other, and before the first there are zeros.
VECTORISED static void subtract_neighbours(const struct grid *grid, uint32_t *restrict out) {
    const uint32_t *restrict in = (const uint32_t *)grid->points;
    size_t count = grid_count(grid);
    size_t width = grid->width;
    out[0] = fold(in[0]);
    for (size_t i = 1; i < width; i++) {
        out[i] = fold(in[i] - in[i - 1]);
    }
    if (count > width) {
        out[width] = fold(in[width] - in[width - 1] - in[0]);
    }
    for (size_t i = width + 1; i < count; i++) {
        out[i] = fold(in[i] - in[i - 1] - in[i - width] + in[i - width - 1]);
    }
}

VECTORISED static void split_groups(const group *groups, size_t count, uint8_t *widths, struct sink *words) {
    uint8_t *next = words->next;
    for (size_t i = 0; i < count; i++) {
        unsigned width = widths[i] = (uint8_t)bit_length(__builtin_reduce_or(groups[i]));
        group rest = groups[i] << ((32 - width) % 32);
        for (unsigned bit = 0; bit < width; bit++, rest += rest, next += sizeof(uint32_t)) {
            union plane plane = {__builtin_convertvector(rest >> 31 != 0, __typeof__(plane.each))};
            memcpy(next, &plane.bits, sizeof plane.bits);
        }
    }
    words->next = next;
}

void planes_put(struct work *work, struct sink *sink, struct grid *grid, enum outgrow_codec_coder coder) {
    size_t mark = work->used;
    size_t count = groups_in(grid);
    group *groups = work_take(work, count * sizeof *groups);
    struct sink widths = sink_new(work, count);
    struct sink words = sink_new(work, count * sizeof *groups);
    groups[count - 1] = 0;
    grid_fill_masked(grid);
    subtract_neighbours(grid, (uint32_t *)groups);
    split_groups(groups, count, widths.start, &words);
    widths.next += count;
    coder_put(work, sink, &widths, OUTGROW_USUAL_CODER);
    coder_put(work, sink, &words, coder == OUTGROW_USUAL_CODER ? OUTGROW_NO_CODER : coder);
    work->used = mark;
}

VECTORISED static void join_groups(group *groups, size_t count, const uint8_t *widths, struct source *words) {
    group lanes;
    for (unsigned lane = 0; lane < GROUP; lane++) {
        lanes[lane] = lane;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *next = take_bytes(words, widths[i] * sizeof(uint32_t));
        group all = 0;
        for (unsigned bit = 0; bit < widths[i]; bit++, next += sizeof(uint32_t)) {
            uint32_t plane = 0;
            memcpy(&plane, next, sizeof plane);
            all += all + (((group)plane >> lanes) & 1);
        }
        groups[i] = (all >> 1) ^ (0 - (all & 1));
    }
}

VECTORISED static void add_neighbours(struct grid *grid, const uint32_t *restrict in) {
    uint32_t *out = (uint32_t *)grid->points;
    size_t count = grid_count(grid);
    size_t width = grid->width;
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = sum += in[i];
    }
    for (uint32_t *row = out + width; row < out + count; row += width) {
        const uint32_t *above = row - width;
        for (size_t x = 0; x < width; x++) {
            row[x] += above[x];
        }
    }
}

void planes_take(struct source *source, struct grid *grid) {
    size_t count = groups_in(grid);
    group *groups = work_take(source->work, count * sizeof *groups);
    struct source widths = coder_take(source, count);
    struct source words = coder_take(source, count * sizeof *groups);
    join_groups(groups, count, take_bytes(&widths, count), &words);
    work_expect(source->work, source_left(&words) == 0);
    add_neighbours(grid, (const uint32_t *)groups);
}
