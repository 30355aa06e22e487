// Writes into room that is known to suffice, and reads from bytes that may be damaged.
#pragma once

#include "codec/bounded/work.h"

#include <string.h>

enum { MOST_NUMBER_BYTES = 10 };

struct sink {
    uint8_t *start, *next;
};

struct source {
    struct work *work;
    const uint8_t *next, *end;
};

INLINE struct sink sink_new(struct work *work, size_t room) {
    uint8_t *start = work_take(work, room);
    return (struct sink){start, start};
}

INLINE size_t sink_size(const struct sink *sink) { return (size_t)(sink->next - sink->start); }
INLINE size_t source_left(const struct source *source) { return (size_t)(source->end - source->next); }

INLINE void put_bytes(struct sink *sink, const void *bytes, size_t size) {
    memcpy(sink->next, bytes, size);
    sink->next += size;
}

INLINE const uint8_t *take_bytes(struct source *source, size_t size) {
    work_expect(source->work, size <= source_left(source));
    source->next += size;
    return source->next - size;
}

// Seven bits to a byte, the lowest first.
INLINE void put_number(struct sink *sink, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *sink->next++ = (uint8_t)(number | 0x80);
    }
    *sink->next++ = (uint8_t)number;
}

INLINE uint64_t take_number(struct source *source, uint64_t most) {
    uint64_t number = 0;
    for (unsigned shift = 0, more = 0x80; more != 0; shift += 7) {
        work_expect(source->work, shift < 64);
        uint64_t byte = *take_bytes(source, 1);
        number |= (byte & 0x7f) << shift;
        more = byte & 0x80;
    }
    work_expect(source->work, number <= most);
    return number;
}

// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
INLINE uint64_t folded(uint64_t number) { return (number << 1) ^ (0 - (number >> 63)); }
INLINE uint64_t unfolded(uint64_t number) { return (number >> 1) ^ (0 - (number & 1)); }

INLINE void put_signed(struct sink *sink, int64_t number) { put_number(sink, folded((uint64_t)number)); }

INLINE int64_t take_signed(struct source *source, uint64_t most) {
    return (int64_t)unfolded(take_number(source, 2 * most));
}

INLINE void put_section(struct sink *sink, const struct sink *section) {
    put_number(sink, sink_size(section));
    put_bytes(sink, section->start, sink_size(section));
}

INLINE struct source take_section(struct source *source) {
    size_t size = take_number(source, SIZE_MAX);
    const uint8_t *start = take_bytes(source, size);
    return (struct source){source->work, start, start + size};
}

// Bits, the lowest of each byte first. The sink needs eight bytes to spare.
struct bit_sink {
    struct sink bytes;
    uint64_t pending;
    unsigned count;
};

// Up to 56.
INLINE void put_bits(struct bit_sink *sink, uint64_t bits, unsigned count) {
    sink->pending |= bits << sink->count;
    sink->count += count;
    memcpy(sink->bytes.next, &sink->pending, sizeof sink->pending);
    sink->bytes.next += sink->count / 8;
    sink->pending >>= sink->count & 56;
    sink->count %= 8;
}

INLINE void finish_bits(struct bit_sink *sink) { put_bits(sink, 0, (8 - sink->count) % 8); }

// It yields zeros beyond its end, so a reader must check `position` when it has done.
struct bit_source {
    const uint8_t *bytes;
    size_t size, position;
};

INLINE uint64_t take_bits(struct bit_source *source, unsigned count) {
    size_t offset = source->position / 8;
    uint64_t word = 0;
    if (__builtin_expect(offset + sizeof word <= source->size, true)) {
        memcpy(&word, source->bytes + offset, sizeof word);
    } else {
        for (size_t i = offset; i < source->size; i++) {
            word |= (uint64_t)source->bytes[i] << (8 * (i - offset));
        }
    }
    word >>= source->position % 8;
    source->position += count;
    return word & (((uint64_t)1 << count) - 1);
}

INLINE struct bit_source bits_of(struct source source) {
    return (struct bit_source){source.next, source_left(&source), 0};
}
INLINE bool bits_ended(const struct bit_source *source) { return (source->position + 7) / 8 == source->size; }

INLINE unsigned bit_length(uint64_t number) { return number == 0 ? 0 : 64 - (unsigned)__builtin_clzll(number); }
