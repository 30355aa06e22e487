#include "memory/diff.h"

#include "base/units.h"

#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))

enum { LINE_BYTES = 64, LINES = PAGE_BYTES / LINE_BYTES };

typedef char line __attribute__((ext_vector_type(LINE_BYTES), aligned(1), may_alias));

union byte_mask {
    bool each __attribute__((ext_vector_type(LINE_BYTES)));
    uint64_t bits;
};

// Returns the mask of changed lines.
FOR_EACH_PROCESSOR static uint64_t collect(const volatile line *page, line *twin, struct diff_line *next) {
    uint64_t lines = 0;
    for (size_t i = 0; i < LINES; i++) {
        line now = page[i];
        union byte_mask changed = {__builtin_convertvector(now != twin[i], __typeof__(changed.each))};
        if (changed.bits != 0) {
            twin[i] = *(line *)next->bytes = now;
            (next++)->changed = changed.bits;
            lines |= (uint64_t)1 << i;
        }
    }
    return lines;
}

struct diff *diff_make(uint64_t page, const char *bytes, char *twin) {
    static _Alignas(struct diff) char storage[sizeof(struct diff) + (LINES * sizeof(struct diff_line))];
    if (memcmp(bytes, twin, PAGE_BYTES) == 0) {
        return NULL;
    }
    struct diff *diff = (struct diff *)storage;
    diff->page = page;
    diff->final = false;
    diff->lines = collect((const line *)bytes, (line *)twin, diff->changes);
    return diff->lines == 0 ? NULL : diff;
}

const struct diff *diff_read(struct reader *reader) {
    REQUIRE(reader->left >= sizeof(struct diff));
    return reader_take(reader, diff_size((const struct diff *)reader->next));
}

// Rewrites the unchanged bytes too, with the values that they have.
FOR_EACH_PROCESSOR static void blend(const struct diff *diff, line *page) {
    const struct diff_line *change = diff->changes;
    for (uint64_t lines = diff->lines; lines != 0; lines &= lines - 1, change++) {
        line *target = &page[__builtin_ctzl(lines)];
        line chosen = __builtin_convertvector((union byte_mask){.bits = change->changed}.each, line) != 0;
        *target = (*(const line *)change->bytes & chosen) | (*target & ~chosen);
    }
}

static void write_changed_bytes(const struct diff *diff, char *page) {
    const struct diff_line *change = diff->changes;
    for (uint64_t lines = diff->lines; lines != 0; lines &= lines - 1, change++) {
        char *target = page + ((size_t)__builtin_ctzl(lines) * LINE_BYTES);
        if (change->changed == UINT64_MAX) {
            memcpy(target, change->bytes, LINE_BYTES);
            continue;
        }
        for (uint64_t changed = change->changed; changed != 0; changed &= changed - 1) {
            ((volatile char *)target)[__builtin_ctzl(changed)] = change->bytes[__builtin_ctzl(changed)];
        }
    }
}

void diff_apply(const struct diff *diff, char *bytes, bool contended) {
    if (contended) {
        write_changed_bytes(diff, bytes);
    } else {
        blend(diff, (line *)bytes);
    }
}
