#include "codec/bounded/entropy.h"

// A token's weight is stored as a level: none for zero, and else four to an octave.
enum { LEVEL_BITS = 6, TOP_LEVEL = (1 << LEVEL_BITS) - 1, LENGTH_BITS = 7 };

static uint64_t weight_of(unsigned level) { return level == 0 ? 0 : (uint64_t)(4 + (level % 4)) << (level / 4); }

// Every token with a weight gets a slot, and the heaviest gets what is left over.
static void divide_slots(const uint8_t *levels, size_t count, struct span *spans) {
    uint64_t total = 0;
    size_t heaviest = 0;
    for (size_t token = 0; token < count; token++) {
        total += weight_of(levels[token]);
        heaviest = levels[token] > levels[heaviest] ? token : heaviest;
    }
    size_t left = SCALE;
    for (size_t token = 0; token < count; token++) {
        uint64_t share = total == 0 ? 0 : weight_of(levels[token]) * (SCALE - count) / total;
        spans[token].length = (uint16_t)(share + (levels[token] != 0));
        left -= spans[token].length;
    }
    spans[heaviest].length += (uint16_t)left;
    for (size_t token = 0, start = 0; token < count; start += spans[token++].length) {
        spans[token].start = (uint16_t)start;
    }
}

static void put_table(struct bit_sink *bits, const uint32_t *counts, struct span *spans) {
    uint8_t levels[TOKENS] = {0};
    size_t used = 0;
    uint64_t most = 0;
    for (size_t token = 0; token < TOKENS; token++) {
        used = counts[token] > 0 ? token + 1 : used;
        most = counts[token] > most ? counts[token] : most;
    }
    put_bits(bits, used > 0, 1);
    if (used == 0) {
        return;
    }
    put_bits(bits, used - 1, LENGTH_BITS);
    for (size_t token = 0; token < used; token++) {
        uint64_t weight = counts[token] * weight_of(TOP_LEVEL) / most;
        while (counts[token] > 0 && levels[token] < TOP_LEVEL &&
               (levels[token] == 0 || weight_of(levels[token]) + weight_of(levels[token] + 1U) < 2 * weight)) {
            levels[token]++;
        }
        put_bits(bits, levels[token], LEVEL_BITS);
    }
    divide_slots(levels, used, spans);
}

struct entropy_sink entropy_sink_new(struct work *work, size_t count) {
    uint16_t *symbols = work_take(work, count * sizeof *symbols);
    return (struct entropy_sink){symbols, symbols, {.bytes = sink_new(work, (count * 4) + (CONTEXTS * TOKENS) + 16)}};
}

// The decoder reads in the opposite order. The words replace the symbols, of which there are at least as many.
void entropy_finish(struct work *work, struct entropy_sink *entropy, struct sink *sink) {
    uint32_t *counts = work_take_zeroed(work, (size_t)CONTEXTS * TOKENS * sizeof *counts);
    struct span *spans = work_take(work, (size_t)CONTEXTS * TOKENS * sizeof *spans);
    for (const uint16_t *symbol = entropy->symbols; symbol < entropy->next; symbol++) {
        counts[*symbol]++;
    }
    struct bit_sink tables = {.bytes = sink_new(work, (size_t)CONTEXTS * TOKENS)};
    for (size_t context = 0; context < CONTEXTS; context++) {
        put_table(&tables, &counts[context * TOKENS], &spans[context * TOKENS]);
    }
    uint32_t state = STATE_FLOOR;
    uint32_t other_state = STATE_FLOOR;
    uint16_t *words = entropy->next;
    for (const uint16_t *symbol = entropy->next; symbol > entropy->symbols;) {
        struct span span = spans[*--symbol];
        uint32_t next = other_state;
        uint32_t spills = next >> (32 - SCALE_BITS) >= span.length;
        words[-1] = (uint16_t)next;
        words -= spills;
        next >>= 16 * spills;
        other_state = state;
        state = (next / span.length << SCALE_BITS) + (next % span.length) + span.start;
    }
    finish_bits(&tables);
    finish_bits(&entropy->bits);
    put_section(sink, &tables.bytes);
    put_number(sink, state);
    put_number(sink, other_state);
    put_section(sink, &(struct sink){(uint8_t *)words, (uint8_t *)entropy->next});
    put_section(sink, &entropy->bits.bytes);
}

static void take_table(struct bit_source *bits, struct entropy_table *table) {
    uint8_t levels[TOKENS];
    size_t used = take_bits(bits, LENGTH_BITS) + 1;
    for (size_t token = 0; token < used; token++) {
        levels[token] = (uint8_t)take_bits(bits, LEVEL_BITS);
    }
    divide_slots(levels, used, table->spans);
    for (size_t token = 0; token < used; token++) {
        memset(table->tokens + table->spans[token].start, (int)token, table->spans[token].length);
    }
}

static void *copy_section(struct source *source, size_t spare, size_t *size) {
    struct source section = take_section(source);
    *size = source_left(&section);
    uint8_t *copy = work_take(source->work, *size + spare);
    memset(copy + *size, 0, spare);
    return memcpy(copy, section.next, *size);
}

struct entropy_source entropy_source_new(struct source *source, size_t most_unchecked) {
    static const struct entropy_table unused;
    const struct entropy_table **by_context = work_take(source->work, CONTEXTS * sizeof(struct entropy_table *));
    struct entropy_table *next = work_take(source->work, CONTEXTS * sizeof *next);
    struct bit_source tables = bits_of(take_section(source));
    for (size_t context = 0; context < CONTEXTS; context++) {
        by_context[context] = take_bits(&tables, 1) ? next : &unused;
        if (by_context[context] == next) {
            take_table(&tables, next++);
        }
    }
    work_expect(source->work, bits_ended(&tables));
    struct entropy_source entropy = {.tables = by_context, .state = (uint32_t)take_number(source, UINT32_MAX)};
    entropy.other_state = (uint32_t)take_number(source, UINT32_MAX);
    size_t size = 0;
    entropy.words = copy_section(source, (most_unchecked + 1) * sizeof(uint16_t), &size);
    entropy.words_end = entropy.words + (size / sizeof(uint16_t));
    entropy.bits = copy_section(source, (most_unchecked + 2) * sizeof(uint32_t), &entropy.bits_size);
    return entropy;
}

void entropy_check_end(struct work *work, const struct entropy_source *source) {
    work_expect(work, source->state == STATE_FLOOR && source->other_state == STATE_FLOOR &&
                          source->words == source->words_end && (source->bit_position + 7) / 8 == source->bits_size);
}
