// What the tolerance offers to other compressors, and to tools.
#include "codec/bounded/tolerance.h"

#include <math.h>

struct call {
    const struct outgrow_codec_array *array;
    const struct outgrow_codec_settings *settings;
    void *values;
    double *extremes;
};

static size_t count_of(const struct call *call) {
    return outgrow_codec_array_bytes(call->array) / value_bytes(call->array->type);
}

// Each value goes to a multiple of the largest power of two that its tolerance allows.
static void round_all(struct work *work, void *subject) {
    const struct call *call = subject;
    int type = call->array->type;
    struct tolerance tolerance = tolerance_of(work, type, call->settings, NULL, 0);
    for (size_t first = 0, count = count_of(call); !tolerance.lossless && first < count; first += TILE) {
        size_t length = tile_length(first, count);
        double wanted[TILE];
        double numbers[TILE];
        double rounded[TILE];
        values_load(type, call->values, first, length, wanted);
        for (size_t i = 0; i < length; i++) {
            uint64_t bits = 0;
            memcpy(&bits, &(double){2 * allowed_error(&tolerance, wanted[i])}, sizeof bits);
            double step = 0;
            memcpy(&step, &(uint64_t){bits & (uint64_t)0x7ff << 52}, sizeof step);
            numbers[i] = rint(wanted[i] / step) * step;
        }
        values_store(type, numbers, length, rounded);
        values_load(type, rounded, 0, length, numbers);
        for (size_t i = 0; i < length; i++) {
            if (!is_special(&tolerance, wanted[i]) && !is_special(&tolerance, numbers[i]) &&
                fabs(numbers[i] - wanted[i]) <= allowed_error(&tolerance, wanted[i])) {
                value_set_bits(type, call->values, first + i, value_bits(type, rounded, i));
            }
        }
    }
}

static void widen(struct work *work, void *subject) {
    const struct call *call = subject;
    struct tolerance tolerance = tolerance_of(work, call->array->type, call->settings, NULL, 0);
    tolerance_widen(&tolerance, call->values, count_of(call), true, call->extremes);
}

static int run(void (*task)(struct work *, void *), struct call call) {
    return outgrow_codec_array_bytes(call.array) == 0 ? OUTGROW_CODEC_INVALID : work_run(task, &call);
}

int outgrow_codec_round(const struct outgrow_codec_array *array, const struct outgrow_codec_settings *settings,
                        void *values) {
    return run(round_all, (struct call){array, settings, values, NULL});
}

int outgrow_codec_widen(const struct outgrow_codec_array *array, const struct outgrow_codec_settings *settings,
                        const void *values, double extremes[2]) {
    return run(widen, (struct call){array, settings, (void *)values, extremes});
}
