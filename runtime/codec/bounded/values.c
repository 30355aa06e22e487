#include "codec/bounded/values.h"

#include <math.h>

#define FOR_EACH_INTEGER(apply)                                                                                        \
    apply(OUTGROW_INT8, int8_t, INT8_MIN, INT8_MAX) apply(OUTGROW_UINT8, uint8_t, 0, UINT8_MAX)                        \
        apply(OUTGROW_INT16, int16_t, INT16_MIN, INT16_MAX) apply(OUTGROW_UINT16, uint16_t, 0, UINT16_MAX)             \
            apply(OUTGROW_INT32, int32_t, INT32_MIN, INT32_MAX) apply(OUTGROW_UINT32, uint32_t, 0, UINT32_MAX)         \
                apply(OUTGROW_INT64, int64_t, -0x1p53, 0x1p53) apply(OUTGROW_UINT64, uint64_t, 0, 0x1p53)

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-signed-char-misuse): the argument is a type, and a byte a number
#define LOAD(name, type, ...)                                                                                          \
    case name:                                                                                                         \
        for (size_t i = 0; i < count; i++) {                                                                           \
            numbers[i] = (double)((const type *)values)[first + i];                                                    \
        }                                                                                                              \
        break;

#define STORE(name, type, least, most)                                                                                 \
    case name:                                                                                                         \
        for (size_t i = 0; i < count; i++) {                                                                           \
            double number = numbers[i] > (least) ? numbers[i] : (least);                                               \
            ((type *)values)[i] = (type)__builtin_rint(number < (most) ? number : (most));                             \
        }                                                                                                              \
        break;

#define BLEND(type)                                                                                                    \
    case sizeof(type):                                                                                                 \
        for (size_t i = 0; i < count; i++) {                                                                           \
            type old = 0;                                                                                              \
            memcpy(&old, (type *)values + i, sizeof old);                                                              \
            memcpy((type *)values + i, &(type){(type)(old ^ ((old ^ (type)bits) & (0 - (type)mask[i])))}, sizeof old); \
        }                                                                                                              \
        break;

VECTORISED void values_load(int type, const void *values, size_t first, size_t count, double *numbers) {
    switch (type) {
        LOAD(OUTGROW_FLOAT, float, )
        LOAD(OUTGROW_DOUBLE, double, )
        FOR_EACH_INTEGER(LOAD)
    default:
        break;
    }
}

VECTORISED void values_store(int type, const double *numbers, size_t count, void *values) {
    switch (type) {
        FOR_EACH_INTEGER(STORE)
    case OUTGROW_FLOAT:
        for (size_t i = 0; i < count; i++) {
            ((float *)values)[i] = (float)numbers[i];
        }
        break;
    default:
        memcpy(values, numbers, count * sizeof *numbers);
    }
}

VECTORISED void values_blend(int type, const uint8_t *restrict mask, uint64_t bits, size_t count,
                             void *restrict values) {
    switch (value_bytes(type)) {
        BLEND(uint8_t)
        BLEND(uint16_t)
        BLEND(uint32_t)
        BLEND(uint64_t)
    default:
        break;
    }
}
// NOLINTEND(bugprone-macro-parentheses,bugprone-signed-char-misuse)
