#include "codec/bounded/corrections.h"

enum { GROUP = 16, LARGEST_SIZE = 1 << 12, SIZE_CLASSES = 32, CONTEXTS_OF_A_KIND = 2 * SIZE_CLASSES };
// The last context of each kind of pass is for the flags. No sum of sizes reaches its class.
enum { FLAG_CONTEXT = CONTEXTS_OF_A_KIND - 1 };

INLINE uint32_t size_of(int32_t number) { return number < 0 ? 0 - (uint32_t)number : (uint32_t)number; }
INLINE uint32_t capped(uint32_t size) { return size < LARGEST_SIZE ? size : LARGEST_SIZE; }

// What the earlier rows say of each point.
INLINE void measure_activity(const struct pass *pass, int32_t *restrict activity) {
    const int32_t *restrict up = pass->up.size;
    const int32_t *restrict back = pass->grid->planes > 1 ? pass->back.size : up;
    for (ptrdiff_t x = 0, width = (ptrdiff_t)pass->width; x < width; x++) {
        activity[x] =
            (4 * up[x]) + (2 * (up[x - 1] + up[x + 1] + back[x])) + up[x - 2] + up[x + 2] + back[x - 1] + back[x + 1];
    }
}

// Up to three as it is, and then two classes to an octave.
INLINE unsigned size_class(uint32_t activity) {
    activity = activity < (1 << 15) ? activity : 1 << 15;
    unsigned shift = 30 - (unsigned)__builtin_clz(activity | 2);
    return (2 * shift) + (activity >> shift);
}

INLINE bool are_zeros(const int32_t *numbers) {
    int32_t any = 0;
    for (size_t i = 0; i < GROUP; i++) {
        any |= numbers[i];
    }
    return any == 0;
}

// The nearest point to the left is not in the context, so that two can be decoded at once.
INLINE void code_row(struct entropy_sink *sink, struct entropy_source *source, const struct pass *pass,
                     int32_t *restrict corrections, int32_t *restrict activity, bool encoding, bool has_mask) {
    unsigned first_context = CONTEXTS_OF_A_KIND * (pass->direction == COARSE ? 0U : pass->spacing == 1 ? 1U : 2U);
    int32_t *restrict sizes = pass->row.size;
    const uint8_t *restrict masked = pass->masked;
    const uint8_t *restrict coastal = pass->coastal;
    measure_activity(pass, activity);
    for (ptrdiff_t x = 0, width = (ptrdiff_t)pass->width; x < width;) {
        ptrdiff_t end = x + GROUP < width ? x + GROUP : width;
        if (end == x + GROUP && sizes[x - 1] == 0 && are_zeros(activity + x)) {
            bool empty =
                encoding ? are_zeros(corrections + x) : entropy_take_token(source, first_context + FLAG_CONTEXT) == 0;
            if (encoding) {
                entropy_put_token(sink, first_context + FLAG_CONTEXT, !empty);
            }
            if (empty) {
                memset(sizes + x, 0, GROUP * sizeof *sizes);
                memset(corrections + x, 0, GROUP * sizeof *corrections);
                x = end;
            }
        }
        for (; x < end; x++) {
            uint32_t size = 0;
            if (has_mask && masked[x]) {
                corrections[x] = 0;
            } else {
                unsigned context =
                    first_context + size_class((uint32_t)(activity[x] + (3 * sizes[x - 2]) + (2 * sizes[x - 3])));
                context += has_mask ? SIZE_CLASSES * coastal[x] : 0;
                if (encoding) {
                    size = size_of(corrections[x]);
                    entropy_put(sink, context, size, corrections[x] < 0);
                } else {
                    corrections[x] = entropy_take(source, context, &size);
                }
            }
            sizes[x] = (int32_t)capped(size);
        }
    }
}

VECTORISED void corrections_put(struct entropy_sink *sink, const struct pass *pass, int32_t *corrections,
                                int32_t *scratch) {
    struct entropy_sink local = *sink;
    pass->grid->mask != NULL ? code_row(&local, NULL, pass, corrections, scratch, true, true)
                             : code_row(&local, NULL, pass, corrections, scratch, true, false);
    *sink = local;
}

VECTORISED void corrections_take(struct entropy_source *source, const struct pass *pass, int32_t *corrections,
                                 int32_t *scratch) {
    struct entropy_source local = *source;
    pass->grid->mask != NULL ? code_row(NULL, &local, pass, corrections, scratch, false, true)
                             : code_row(NULL, &local, pass, corrections, scratch, false, false);
    *source = local;
}
