#include "memory/diff.h"

#include "base/units.h"

#include <emmintrin.h>

enum { LINE_BYTES = 64, LINES = PAGE_BYTES / LINE_BYTES, VECTOR_BYTES = 16 };

const struct diff *diff_make(uint64_t page, const char *bytes, char *twin) {
    static _Alignas(struct diff) char storage[sizeof(struct diff) + (LINES * sizeof(struct diff_line))];
    if (memcmp(bytes, twin, PAGE_BYTES) == 0) {
        return NULL;
    }
    struct diff *diff = (struct diff *)storage;
    struct diff_line *next = diff->changes;
    uint64_t lines = 0;
    for (size_t line = 0; line < LINES; line++) {
        uint64_t same = 0;
        for (size_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES) {
            __m128i now = *(const volatile __m128i *)(bytes + (line * LINE_BYTES) + at);
            __m128i *before = (__m128i *)(twin + (line * LINE_BYTES) + at);
            same |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(now, *before)) << at;
            *before = now;
            _mm_storeu_si128((__m128i *)(next->bytes + at), now);
        }
        next->changed = ~same;
        lines |= (uint64_t)(next->changed != 0) << line;
        next += next->changed != 0;
    }
    diff->page = page;
    diff->lines = lines;
    return lines == 0 ? NULL : diff;
}

const struct diff *diff_read(struct reader *reader) {
    REQUIRE(reader->left >= sizeof(struct diff));
    return reader_take(reader, diff_size((const struct diff *)reader->next));
}

// Rewrites the unchanged bytes too, with the values that they have.
static void blend(const struct diff_line *change, char *line) {
    const __m128i bit_of_byte = _mm_set1_epi64x((long long)0x8040201008040201);
    const uint64_t in_each_byte = 0x0101010101010101;
    for (size_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES) {
        uint64_t bits = change->changed >> at;
        uint64_t low = (bits & 0xff) * in_each_byte;
        uint64_t high = (bits >> 8 & 0xff) * in_each_byte;
        __m128i spread = _mm_set_epi64x((long long)high, (long long)low);
        __m128i chosen = _mm_cmpeq_epi8(_mm_and_si128(spread, bit_of_byte), bit_of_byte);
        __m128i *target = (__m128i *)(line + at);
        __m128i incoming = _mm_loadu_si128((const __m128i *)(change->bytes + at));
        *target = _mm_or_si128(_mm_and_si128(chosen, incoming), _mm_andnot_si128(chosen, *target));
    }
}

void diff_apply(const struct diff *diff, char *bytes, bool contended) {
    const struct diff_line *change = diff->changes;
    for (uint64_t lines = diff->lines; lines != 0; lines &= lines - 1, change++) {
        char *line = bytes + ((size_t)__builtin_ctzl(lines) * LINE_BYTES);
        if (change->changed == UINT64_MAX) {
            memcpy(line, change->bytes, LINE_BYTES);
        } else if (!contended) {
            blend(change, line);
        } else {
            for (uint64_t changed = change->changed; changed != 0; changed &= changed - 1) {
                ((volatile char *)line)[__builtin_ctzl(changed)] = change->bytes[__builtin_ctzl(changed)];
            }
        }
    }
}
