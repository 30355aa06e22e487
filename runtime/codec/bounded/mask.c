// Codes a mask: quickly, as runs; or bit by bit, with the odds that each pattern of neighbours has shown so far.
#include "codec/bounded/coders.h"
#include "codec/bounded/grid.h"

enum { AS_RUNS, BY_NEIGHBOURS };
enum { PATTERNS = 1 << 12, ROW_REPEATS = PATTERNS, CERTAIN = 1 << 16, MOST_SEEN = 250, TOP = 1 << 24 };

struct odds {
    uint16_t of_one, seen;
};

// A binary arithmetic coder without carries. It reads from `source` if that is set, and else writes to `sink`.
struct coder {
    uint32_t low, high, code;
    struct sink *sink;
    struct source *source;
    struct odds *odds; // for each pattern, and then ROW_REPEATS
};

INLINE unsigned code_bit(struct coder *coder, unsigned pattern, unsigned bit) {
    struct odds *odds = &coder->odds[pattern];
    uint32_t middle = coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * odds->of_one / CERTAIN);
    bit = coder->source != NULL ? coder->code <= middle : bit;
    coder->high = bit ? middle : coder->high;
    coder->low = bit ? coder->low : middle + 1;
    unsigned shift = bit_length(odds->seen + 1U);
    odds->of_one = (uint16_t)(bit ? odds->of_one + ((CERTAIN - 1 - odds->of_one) >> shift)
                                  : odds->of_one - (odds->of_one >> shift));
    odds->seen += odds->seen < MOST_SEEN;
    while ((coder->low ^ coder->high) < TOP) {
        if (coder->source != NULL) {
            coder->code = coder->code << 8 | *take_bytes(coder->source, 1);
        } else {
            *coder->sink->next++ = (uint8_t)(coder->low >> 24);
        }
        coder->low <<= 8;
        coder->high = coder->high << 8 | 0xff;
    }
    return bit;
}

// The rows around are one and two up, and in the plane before the same one and the next.
INLINE void code_row(struct coder *shared, uint8_t *restrict row, const uint8_t *const around[4], size_t width) {
    struct coder local = *shared; // so that it stays in registers
    struct coder *coder = &local;
    unsigned left = 0;
    unsigned up = (unsigned)around[0][0] << 1 | (width > 1 && around[0][1]);
    unsigned back = around[2][0];
    for (size_t x = 0; x < width; x++) {
        up = (up << 1 | (x + 2 < width && around[0][x + 2])) & 0x1f;
        back = (back << 1 | (x + 1 < width && around[2][x + 1])) & 7;
        unsigned pattern =
            (left & 3) | up << 2 | back << 7 | (unsigned)around[1][x] << 10 | (unsigned)around[3][x] << 11;
        row[x] = (uint8_t)code_bit(coder, pattern, coder->source != NULL ? 0 : row[x]);
        left = left << 1 | row[x];
    }
    *shared = local;
}

VECTORISED static void code_by_neighbours(struct work *work, struct coder *coder, const struct grid *grid) {
    coder->odds = work_take(work, (PATTERNS + 1) * sizeof *coder->odds);
    for (size_t i = 0; i <= PATTERNS; i++) {
        coder->odds[i] = (struct odds){CERTAIN / 2, 0};
    }
    coder->high = UINT32_MAX;
    size_t width = grid->width;
    size_t plane = grid->height * width;
    const uint8_t *none = work_take_zeroed(work, width);
    for (size_t r = 0; r < grid->planes * grid->height; r++) {
        uint8_t *row = grid->mask + (r * width);
        size_t y = r % grid->height;
        bool has_back = r >= grid->height;
        const uint8_t *around[] = {y > 0 ? row - width : none, y > 1 ? row - (2 * width) : none,
                                   has_back ? row - plane : none,
                                   has_back && y + 1 < grid->height ? row - plane + width : none};
        const uint8_t *model = grid->period > 0 && r >= grid->period * grid->height ? row - (grid->period * plane)
                                                                                    : around[has_back ? 2 : 0];
        if (!code_bit(coder, ROW_REPEATS, coder->source == NULL && memcmp(row, model, width) == 0)) {
            code_row(coder, row, around, width);
        } else {
            memmove(row, model, width);
        }
    }
}

void mask_put(struct work *work, struct sink *sink, const struct grid *grid, bool quickly) {
    size_t mark = work->used;
    size_t count = grid_count(grid);
    struct sink bytes = sink_new(work, grid_most_bytes(count));
    put_number(sink, quickly ? AS_RUNS : BY_NEIGHBOURS);
    if (quickly) {
        for (size_t start = 0, bit = 0; start < count; bit ^= 1) {
            const uint8_t *change = memchr(grid->mask + start, !bit, count - start);
            size_t end = change == NULL ? count : (size_t)(change - grid->mask);
            put_number(&bytes, end - start);
            start = end;
        }
    } else {
        struct coder *coder = work_take_zeroed(work, sizeof *coder);
        coder->sink = &bytes;
        code_by_neighbours(work, coder, grid);
        put_bytes(&bytes, &(uint32_t){__builtin_bswap32(coder->low)}, sizeof coder->low);
    }
    coder_put(work, sink, &bytes, quickly ? OUTGROW_USUAL_CODER : OUTGROW_NO_CODER);
    work->used = mark;
}

void mask_take(struct source *source, struct grid *grid) {
    size_t mark = source->work->used;
    size_t count = grid_count(grid);
    bool as_runs = take_number(source, BY_NEIGHBOURS) == AS_RUNS;
    struct source bytes = coder_take(source, grid_most_bytes(count));
    if (as_runs) {
        for (size_t start = 0, bit = 0; start < count; bit ^= 1) {
            size_t length = take_number(&bytes, count - start);
            memset(grid->mask + start, (int)bit, length);
            start += length;
        }
    } else {
        struct coder *coder = work_take_zeroed(source->work, sizeof *coder);
        coder->source = &bytes;
        memcpy(&coder->code, take_bytes(&bytes, sizeof coder->code), sizeof coder->code);
        coder->code = __builtin_bswap32(coder->code);
        code_by_neighbours(source->work, coder, grid);
    }
    work_expect(source->work, source_left(&bytes) == 0);
    source->work->used = mark;
}

void grid_fill_masked(struct grid *grid) {
    const uint8_t *end = grid->mask + (grid->mask == NULL ? 0 : grid_count(grid));
    for (const uint8_t *run = grid->mask; run != end && (run = memchr(run, 1, (size_t)(end - run))) != NULL;) {
        const uint8_t *after = memchr(run, 0, (size_t)(end - run));
        int32_t *points = grid->points + (run - grid->mask);
        int32_t before = run == grid->mask ? 0 : points[-1];
        size_t length = (size_t)((after == NULL ? end : after) - run);
        for (size_t i = 0; i < length; i++) {
            points[i] = before;
        }
        run += length;
    }
}
