// The whole of a compressed array: a header, its blocks, and a checksum.
#include "base/checksum.h"
#include "codec/bounded/block.h"

static const uint8_t magic[] = {'O', 'G', 'Z'};

enum { FORMAT_VERSION = 1, HEADER_BYTES = 80, CHECKSUM_BYTES = 4 };
// A block has up to two to the power of this many values. Those of the fast method stay in the cache.
enum { STRONG_BLOCK_POWER = 21, FAST_BLOCK_POWER = 16, LEAST_BLOCK_POWER = 8, MOST_BLOCK_POWER = 22 };
#define MOST_VALUES ((size_t)1 << 46)

struct call {
    struct outgrow_codec_array array;
    const struct outgrow_codec_settings *settings;
    char *values;
    uint8_t *bytes;
    size_t size, capacity;
};

size_t outgrow_codec_array_bytes(const struct outgrow_codec_array *array) {
    if ((uint32_t)array->type > OUTGROW_UINT64 || (uint32_t)array->rank > OUTGROW_CODEC_MAX_RANK) {
        return 0;
    }
    size_t count = 1;
    for (int i = 0; i < array->rank; i++) {
        if (__builtin_mul_overflow(count, array->shape[i], &count) || count > MOST_VALUES) {
            return 0;
        }
    }
    return count * value_bytes(array->type);
}

// A block has more than a quarter of the most values, unless it is the only one, and adds one byte.
size_t outgrow_codec_most_bytes(const struct outgrow_codec_array *array) {
    size_t bytes = outgrow_codec_array_bytes(array);
    return bytes == 0 ? 0 : bytes + (bytes >> (FAST_BLOCK_POWER - 3)) + HEADER_BYTES;
}

// Dimensions of length one say nothing about neighbours, and are left out.
static struct grid grid_of(const uint64_t *shape, int rank) {
    size_t lengths[OUTGROW_CODEC_MAX_RANK] = {1, 1, 1, 1, 1};
    for (int i = rank - 1, kept = 0; i >= 0; i--) {
        lengths[kept] = shape[i];
        kept += shape[i] > 1 && i > 0;
    }
    size_t outer = lengths[3] * lengths[4];
    return (struct grid){
        .planes = lengths[2] * outer, .height = lengths[1], .width = lengths[0], .period = outer > 1 ? lengths[2] : 0};
}

// Cuts the outermost dimension that need be cut into nearly equal parts, and all before it into single indices.
static bool next_block(const struct outgrow_codec_array *array, int power, size_t *offset, struct block *block) {
    size_t count = outgrow_codec_array_bytes(array) / value_bytes(array->type);
    *offset += grid_count(&block->grid);
    if (*offset == count) {
        return false;
    }
    uint64_t shape[OUTGROW_CODEC_MAX_RANK] = {1};
    int cut = 0;
    size_t inner = count / (array->rank > 0 ? array->shape[0] : 1);
    while (inner > (size_t)1 << power) {
        inner /= array->shape[++cut];
    }
    if (array->rank > 0) {
        size_t length = array->shape[cut];
        size_t most = ((size_t)1 << power) / inner;
        size_t left = length - (*offset / inner % length);
        size_t parts = (left + most - 1) / most;
        memcpy(shape, array->shape + cut, (size_t)(array->rank - cut) * sizeof *shape);
        shape[0] = (left + parts - 1) / parts;
    }
    *block = (struct block){.type = array->type, .grid = grid_of(shape, array->rank - cut)};
    return true;
}

static void compress(struct work *work, void *subject) {
    struct call *call = subject;
    const struct outgrow_codec_array *array = &call->array;
    size_t width = value_bytes(array->type);
    struct tolerance tolerance =
        tolerance_of(work, array->type, call->settings, call->values, outgrow_codec_array_bytes(array) / width);
    bool fast = call->settings->method == OUTGROW_FAST || call->settings->method == OUTGROW_ALLQUANT;
    bool samples = call->settings->method == OUTGROW_BEST && (!tolerance.lossless || type_is_integer(array->type));
    int power = fast ? FAST_BLOCK_POWER : STRONG_BLOCK_POWER;
    struct sink sink = {call->bytes, call->bytes};
    put_bytes(&sink, magic, sizeof magic);
    put_number(&sink, FORMAT_VERSION);
    put_number(&sink, (uint64_t)array->type);
    put_number(&sink, (uint64_t)array->rank);
    for (int i = 0; i < array->rank; i++) {
        put_number(&sink, array->shape[i]);
    }
    put_number(&sink, (uint64_t)power);
    struct block block = {0};
    for (size_t offset = 0; next_block(array, power, &offset, &block);) {
        (samples ? block_put_best : block_put)(work, &sink, block, &tolerance, call->settings,
                                               call->values + (offset * width));
    }
    put_bytes(&sink, &(uint32_t){checksum(sink.start, sink_size(&sink))}, CHECKSUM_BYTES);
    call->size = sink_size(&sink);
}

int outgrow_codec_compress(const struct outgrow_codec_array *array, const struct outgrow_codec_settings *settings,
                           const void *values, void *bytes, size_t *size) {
    struct call call = {.array = *array, .settings = settings, .values = (char *)values, .bytes = bytes};
    int status = outgrow_codec_array_bytes(array) == 0 ? OUTGROW_CODEC_INVALID : work_run(compress, &call);
    *size = call.size;
    return status;
}

// Without values, it stops after the header.
static void decompress(struct work *work, void *subject) {
    struct call *call = subject;
    struct outgrow_codec_array *array = &call->array;
    work_expect(work, call->size > CHECKSUM_BYTES);
    struct source source = {work, call->bytes, call->bytes + call->size - CHECKSUM_BYTES};
    work_expect(work,
                memcmp(source.end, &(uint32_t){checksum(source.next, source_left(&source))}, CHECKSUM_BYTES) == 0);
    work_expect(work, memcmp(take_bytes(&source, sizeof magic), magic, sizeof magic) == 0);
    if (take_number(&source, UINT64_MAX) != FORMAT_VERSION) {
        work_fail(work, OUTGROW_CODEC_TOO_NEW);
    }
    array->type = (int32_t)take_number(&source, OUTGROW_UINT64);
    array->rank = (int32_t)take_number(&source, OUTGROW_CODEC_MAX_RANK);
    for (int i = 0; i < array->rank; i++) {
        array->shape[i] = take_number(&source, MOST_VALUES);
    }
    int power = (int)take_number(&source, MOST_BLOCK_POWER);
    work_expect(work, power >= LEAST_BLOCK_POWER && outgrow_codec_array_bytes(array) > 0);
    if (call->values == NULL) {
        return;
    }
    if (call->capacity != outgrow_codec_array_bytes(array)) {
        work_fail(work, OUTGROW_CODEC_INVALID);
    }
    struct block block = {0};
    for (size_t offset = 0; next_block(array, power, &offset, &block);) {
        block_take(&source, block, call->values + (offset * value_bytes(array->type)));
    }
    work_expect(work, source_left(&source) == 0);
}

int outgrow_codec_inspect(const void *bytes, size_t size, struct outgrow_codec_array *array) {
    struct call call = {.bytes = (uint8_t *)bytes, .size = size};
    int status = work_run(decompress, &call);
    *array = call.array;
    return status;
}

int outgrow_codec_decompress(const void *bytes, size_t size, void *values, size_t capacity) {
    struct call call = {.values = values, .bytes = (uint8_t *)bytes, .size = size, .capacity = capacity};
    return values == NULL ? OUTGROW_CODEC_INVALID : work_run(decompress, &call);
}

const char *outgrow_codec_explain(int status) {
    static const char *const texts[] = {"no error",
                                        "the array's type or shape, a setting or a size is not valid",
                                        "the compressed data is damaged or incomplete",
                                        "the data is from a later version of Outgrow",
                                        "there is not enough memory",
                                        "it needs libzstd, liblz4 or libzfp, which is not installed"};
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "an unknown status";
}
