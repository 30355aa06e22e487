// The entropy coder: rANS (Duda), with a table of frequencies for each context. Two states take turns.
//
// A number is a token for its size, and plain bits: the rest of its size, and its sign.
#pragma once

#include "codec/bounded/bytes.h"

enum { CONTEXTS = 256, TOKENS = 128, SCALE_BITS = 12, SCALE = 1 << SCALE_BITS, STATE_FLOOR = 1 << 16 };
// Sizes below this are tokens themselves. Each octave above has four.
enum { PLAIN_SIZES = 8 };

struct entropy_sink {
    uint16_t *symbols, *next; // context and token
    struct bit_sink bits;
};

struct entropy_sink entropy_sink_new(struct work *work, size_t count);

INLINE void entropy_put_token(struct entropy_sink *sink, unsigned context, unsigned token) {
    *sink->next++ = (uint16_t)((context * TOKENS) + token);
}

INLINE void entropy_put(struct entropy_sink *sink, unsigned context, uint32_t size, bool negative) {
    unsigned plain = 29 - (unsigned)__builtin_clz(size | (PLAIN_SIZES - 1));
    entropy_put_token(sink, context, (4 * plain) + (size >> plain));
    put_bits(&sink->bits, (size & ((1U << plain) - 1)) | (uint64_t)negative << plain, plain + (size != 0));
}

void entropy_finish(struct work *work, struct entropy_sink *entropy, struct sink *sink);

struct span {
    uint16_t start, length;
};

struct entropy_table {
    struct span spans[TOKENS];
    uint8_t tokens[SCALE];
};

// Reading checks nothing, so the words and bits are copies with room to spare.
struct entropy_source {
    const struct entropy_table *const *tables;
    uint32_t state, other_state;
    const uint16_t *words, *words_end;
    const uint8_t *bits;
    size_t bit_position, bits_size;
};

// entropy_check must follow at least every `most_unchecked` numbers.
struct entropy_source entropy_source_new(struct source *source, size_t most_unchecked);

INLINE unsigned entropy_take_token(struct entropy_source *source, unsigned context) {
    const struct entropy_table *table = source->tables[context];
    uint32_t slot = source->state % SCALE;
    unsigned token = table->tokens[slot];
    uint32_t state = (table->spans[token].length * (source->state >> SCALE_BITS)) + slot - table->spans[token].start;
    uint32_t refills = state < STATE_FLOOR;
    source->state = source->other_state;
    source->other_state = state << (16 * refills) | (*source->words & (0 - refills));
    source->words += refills;
    return token;
}

INLINE int32_t entropy_take(struct entropy_source *source, unsigned context, uint32_t *size) {
    unsigned token = entropy_take_token(source, context);
    if (token == 0) {
        *size = 0;
        return 0;
    }
    unsigned plain = (token < PLAIN_SIZES ? 1 : token / 4) - 1;
    uint64_t bits = 0;
    memcpy(&bits, source->bits + (source->bit_position / 8), sizeof bits);
    bits >>= source->bit_position % 8;
    source->bit_position += plain + 1;
    *size = (token - (4 * plain)) << plain | ((uint32_t)bits & ((1U << plain) - 1));
    uint32_t negative = 0 - (uint32_t)(bits >> plain & 1);
    return (int32_t)((*size ^ negative) - negative);
}

INLINE void entropy_check(struct work *work, const struct entropy_source *source) {
    work_expect(work, source->words <= source->words_end && source->bit_position <= 8 * source->bits_size);
}

void entropy_check_end(struct work *work, const struct entropy_source *source);
