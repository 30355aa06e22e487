#include "codec/bounded/block.h"

#include "codec/bounded/coders.h"
#include "codec/bounded/delta.h"

enum { STORED, CODED };
enum { INTERPOLATION_LEVELS = 3 };

static void put_chain(struct work *work, struct sink *sink, struct block *block, int step,
                      const struct outgrow_codec_settings *settings) {
    enum outgrow_codec_method method = settings->method;
    if (block->wide != NULL) {
        block->chain = CHAIN_WIDE;
    } else if (method == OUTGROW_FAST || method == OUTGROW_ALLQUANT || method == OUTGROW_ZFP) {
        block->chain = method == OUTGROW_FAST ? CHAIN_PLANES : method == OUTGROW_ZFP ? CHAIN_ZFP : CHAIN_PACKING;
    } else {
        block->chain = CHAIN_PREDICTION;
    }
    put_number(sink, block->chain);
    ladder_put(sink, &block->ladder);
    put_signed(sink, block->base);
    put_number(sink, block->grid.mask != NULL);
    if (block->grid.mask != NULL) {
        put_number(sink, block->masked_bits);
        mask_put(work, sink, &block->grid, method == OUTGROW_FAST || method == OUTGROW_ALLQUANT);
    }
    switch (block->chain) {
    case CHAIN_WIDE:
        delta_put(work, sink, block->wide, grid_count(&block->grid), sizeof *block->wide, settings->coder);
        break;
    case CHAIN_PLANES:
        planes_put(work, sink, &block->grid, settings->coder);
        break;
    case CHAIN_PACKING:
        packing_put(work, sink, &block->grid, settings->coder);
        break;
    case CHAIN_ZFP:
        zfp_put(work, sink, &block->grid, step);
        break;
    default:
        prediction_put(work, sink, &block->grid, step, method == OUTGROW_INTERPOLATION ? INTERPOLATION_LEVELS : 0);
    }
}

void block_put(struct work *work, struct sink *sink, struct block block, const struct tolerance *tolerance,
               const struct outgrow_codec_settings *settings, const void *values) {
    size_t mark = work->used;
    size_t count = grid_count(&block.grid);
    size_t size = count * value_bytes(block.type);
    struct sink coded = sink_new(work, 4 * grid_most_bytes(count));
    int step = tolerance->lossless && !type_is_integer(block.type)
                   ? 0
                   : block_survey(work, &block, tolerance, values, settings->method);
    if (step > 0) {
        put_chain(work, &coded, &block, step, settings);
        patches_put(work, &coded, &block, tolerance, values);
    }
    if (step == 0 || sink_size(&coded) >= size) {
        coded.next = coded.start;
        put_number(&coded, CHAIN_VALUES);
        delta_put(work, &coded, values, count, value_bytes(block.type), settings->coder);
    }
    bool gains = sink_size(&coded) < size;
    put_number(sink, gains ? CODED : STORED);
    put_bytes(sink, gains ? coded.start : values, gains ? sink_size(&coded) : size);
    work->used = mark;
}

static void take_chain(struct source *source, struct block *block) {
    size_t count = grid_count(&block->grid);
    block->ladder = ladder_take(source);
    block->base = take_signed(source, (uint64_t)HIGHEST_RUNG);
    if (take_number(source, true)) {
        block->masked_bits = take_number(source, UINT64_MAX);
        block->grid.mask = work_take(source->work, count);
        mask_take(source, &block->grid);
    }
    if (block->chain == CHAIN_WIDE) {
        block->wide = work_take(source->work, count * sizeof *block->wide);
        delta_take(source, block->wide, count, sizeof *block->wide);
        return;
    }
    static void (*const takers[])(struct source *, struct grid *) = {[CHAIN_PLANES] = planes_take,
                                                                     [CHAIN_PACKING] = packing_take,
                                                                     [CHAIN_PREDICTION] = prediction_take,
                                                                     [CHAIN_ZFP] = zfp_take};
    block->grid.points = work_take(source->work, count * sizeof(int32_t));
    takers[block->chain](source, &block->grid);
}

void block_take(struct source *source, struct block block, void *values) {
    size_t mark = source->work->used;
    size_t count = grid_count(&block.grid);
    size_t width = value_bytes(block.type);
    if (take_number(source, CODED) == STORED) {
        memcpy(values, take_bytes(source, count * width), count * width);
        return;
    }
    block.chain = take_number(source, CHAIN_ZFP);
    if (block.chain == CHAIN_VALUES) {
        delta_take(source, values, count, width);
    } else {
        take_chain(source, &block);
        for (size_t first = 0; first < count; first += TILE) {
            block_restore(&block, first, tile_length(first, count), (char *)values + (first * width));
        }
        patches_take(source, &block, values);
    }
    source->work->used = mark;
}
