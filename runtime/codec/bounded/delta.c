#include "codec/bounded/delta.h"

#include "codec/bounded/coders.h"

// Values that repeat, as those from a packed file do, compress better as they are.
enum { AS_THEY_ARE, BY_BYTE, DIFFERENCES_BY_BYTE, ARRANGEMENTS };
enum { SAMPLE_WORDS = 1 << 14 };

INLINE uint64_t word_at(const uint8_t *words, size_t index, size_t width) {
    uint64_t word = 0;
    width == 4   ? memcpy(&word, words + (index * 4), 4)
    : width == 8 ? memcpy(&word, words + (index * 8), 8)
                 : memcpy(&word, words + (index * width), width);
    return word;
}

static void put_as(struct work *work, struct sink *sink, const uint8_t *words, size_t count, size_t width,
                   enum outgrow_codec_coder coder, unsigned arrangement) {
    size_t mark = work->used;
    struct sink bytes = sink_new(work, count * width);
    unsigned spare = 64 - (8 * (unsigned)width);
    uint64_t before = 0;
    for (size_t i = 0; arrangement != AS_THEY_ARE && i < count; i++) {
        uint64_t word = word_at(words, i, width);
        uint64_t stored =
            arrangement == BY_BYTE ? word : folded((uint64_t)((int64_t)((word - before) << spare) >> spare));
        for (size_t byte = 0; byte < width; byte++) {
            bytes.start[(byte * count) + i] = (uint8_t)(stored >> (8 * byte));
        }
        before = word;
    }
    put_number(sink, arrangement);
    if (arrangement == AS_THEY_ARE) {
        coder_put(work, sink, &(struct sink){(uint8_t *)words, (uint8_t *)words + (count * width)}, coder);
    }
    for (size_t byte = 0; arrangement != AS_THEY_ARE && byte < width; byte++) {
        coder_put(work, sink, &(struct sink){bytes.start + (byte * count), bytes.start + ((byte + 1) * count)}, coder);
    }
    work->used = mark;
}

void delta_put(struct work *work, struct sink *sink, const void *words, size_t count, size_t width,
               enum outgrow_codec_coder coder) {
    size_t sample = count < SAMPLE_WORDS ? count : SAMPLE_WORDS;
    unsigned best = AS_THEY_ARE;
    size_t least = SIZE_MAX;
    for (unsigned arrangement = 0; arrangement < ARRANGEMENTS; arrangement++) {
        struct sink trial = {sink->next, sink->next};
        put_as(work, &trial, (const uint8_t *)words + ((count - sample) / 2 * width), sample, width, coder,
               arrangement);
        best = sink_size(&trial) < least ? arrangement : best;
        least = sink_size(&trial) < least ? sink_size(&trial) : least;
    }
    put_as(work, sink, words, count, width, coder, best);
}

void delta_take(struct source *source, void *words, size_t count, size_t width) {
    uint64_t arrangement = take_number(source, ARRANGEMENTS - 1);
    if (arrangement == AS_THEY_ARE) {
        struct source bytes = coder_take(source, count * width);
        memcpy(words, take_bytes(&bytes, count * width), count * width);
        return;
    }
    const uint8_t *planes[sizeof(uint64_t)];
    for (size_t byte = 0; byte < width; byte++) {
        struct source plane = coder_take(source, count);
        planes[byte] = take_bytes(&plane, count);
    }
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t stored = 0;
        for (size_t byte = 0; byte < width; byte++) {
            stored |= (uint64_t)planes[byte][i] << (8 * byte);
        }
        word = arrangement == BY_BYTE ? stored : word + unfolded(stored);
        width == 4 ? memcpy((uint8_t *)words + (i * 4), &word, 4)
                   : memcpy((uint8_t *)words + (i * width), &word, width);
    }
}
