// Abstol, sigbits and allquant, after SCIL (Kunkel and colleagues): each point on its own, as its distance from the
// least, in as few bits as the greatest needs. The three differ only in their ladders.
#include "codec/bounded/coders.h"
#include "codec/bounded/grid.h"

void packing_put(struct work *work, struct sink *sink, struct grid *grid, enum outgrow_codec_coder coder) {
    size_t mark = work->used;
    size_t count = grid_count(grid);
    grid_fill_masked(grid);
    int32_t least = INT32_MAX;
    int32_t most = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        least = grid->points[i] < least ? grid->points[i] : least;
        most = grid->points[i] > most ? grid->points[i] : most;
    }
    unsigned width = bit_length((uint32_t)(most - least));
    struct bit_sink bits = {.bytes = sink_new(work, grid_most_bytes(count))};
    for (size_t i = 0; i < count; i++) {
        put_bits(&bits, (uint32_t)(grid->points[i] - least), width);
    }
    finish_bits(&bits);
    put_signed(sink, least);
    put_number(sink, width);
    coder_put(work, sink, &bits.bytes, coder);
    work->used = mark;
}

void packing_take(struct source *source, struct grid *grid) {
    size_t count = grid_count(grid);
    int32_t least = (int32_t)take_signed(source, GRID_REACH);
    unsigned width = (unsigned)take_number(source, 32);
    struct bit_source bits = bits_of(coder_take(source, grid_most_bytes(count)));
    for (size_t i = 0; i < count; i++) {
        grid->points[i] = wrapping_sum(least, (int32_t)take_bits(&bits, width));
    }
    work_expect(source->work, bits_ended(&bits));
}
