// The error-bounded codec as an HDF5 filter. docs/codec-format.md lists its parameters.
#include "base/rules.h"
#include "codec/bounded/values.h"
#include "codec/filters.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, MAX_RANK = 32 };

// Two words make a double, the low one first. The user gives as many as needed, up to `type`.
struct __attribute__((packed, aligned(4))) parameters {
    unsigned version;
    double abs, rel, finest, range;
    unsigned digits, bits, method, coder, special_count;
    double special[OUTGROW_CODEC_MAX_SPECIALS - 1];
    unsigned has_valid_range;
    double valid_min, valid_max;
    unsigned spare[2];

    // From the dataset.
    unsigned type, is_big_endian, rank, shape[OUTGROW_CODEC_MAX_RANK], has_fill;
    double fill;
};

enum { ALL_PARAMETERS = sizeof(struct parameters) / sizeof(unsigned) };
_Static_assert(offsetof(struct parameters, type) == BOUNDED_PARAMETERS * sizeof(unsigned), "the user's part");

void bounded_filter_parameters(const struct outgrow_codec_settings *settings, unsigned words[BOUNDED_PARAMETERS]) {
    struct parameters parameters = {.version = VERSION,
                                    .abs = settings->abs,
                                    .rel = settings->rel,
                                    .finest = settings->finest,
                                    .range = settings->range,
                                    .digits = (unsigned)settings->digits,
                                    .bits = (unsigned)settings->bits,
                                    .method = (unsigned)settings->method,
                                    .coder = (unsigned)settings->coder,
                                    .special_count = (unsigned)settings->special_count,
                                    .special = {settings->special[0], settings->special[1], settings->special[2]},
                                    .has_valid_range = (unsigned)settings->has_valid_range,
                                    .valid_min = settings->valid_min,
                                    .valid_max = settings->valid_max};
    memcpy(words, &parameters, BOUNDED_PARAMETERS * sizeof *words);
}

static struct outgrow_codec_settings settings_of(const struct parameters *given) {
    struct outgrow_codec_settings settings = {given->abs,
                                              given->rel,
                                              given->finest,
                                              given->range,
                                              (int32_t)given->digits,
                                              (int32_t)given->bits,
                                              (int32_t)given->method,
                                              (int32_t)given->coder,
                                              (int32_t)given->special_count,
                                              (int32_t)given->has_valid_range,
                                              {given->special[0], given->special[1], given->special[2]},
                                              given->valid_min,
                                              given->valid_max};
    if (given->has_fill && given->special_count < OUTGROW_CODEC_MAX_SPECIALS) {
        settings.special[settings.special_count++] = given->fill;
    }
    return settings;
}

static void swap_bytes(char *bytes, size_t size, int type) {
    size_t width = value_bytes(type);
    for (char *value = bytes; value < bytes + size; value += width) {
        for (size_t i = 0; i < width / 2; i++) {
            char byte = value[i];
            value[i] = value[width - 1 - i];
            value[width - 1 - i] = byte;
        }
    }
}

// HDF5's own numbers.
typedef int64_t hid_t;
enum { CLASS_INTEGER = 0, CLASS_FLOAT = 1, BIG_ENDIAN_ORDER = 1, FILL_UNDEFINED = 0 };

#define HDF5(result, name, ...) ((result (*)(__VA_ARGS__))dlsym(hdf5, #name))

// False for a type that is no plain number.
static bool describe_type(void *hdf5, hid_t type, struct parameters *parameters) {
    int class = HDF5(int, H5Tget_class, hid_t)(type);
    size_t size = HDF5(size_t, H5Tget_size, hid_t)(type);
    if (class == CLASS_INTEGER && size <= sizeof(int64_t) && (size & (size - 1)) == 0) {
        parameters->type =
            OUTGROW_INT8 + (2 * (unsigned)__builtin_ctzl(size)) + (HDF5(int, H5Tget_sign, hid_t)(type) == 0);
    } else if (class == CLASS_FLOAT && (size == sizeof(float) || size == sizeof(double))) {
        parameters->type = size == sizeof(float) ? OUTGROW_FLOAT : OUTGROW_DOUBLE;
    } else {
        return false;
    }
    parameters->is_big_endian = HDF5(int, H5Tget_order, hid_t)(type) == BIG_ENDIAN_ORDER;
    return true;
}

static int describe_dataset(void *hdf5, hid_t properties, hid_t type) {
    struct parameters parameters = {0};
    unsigned words[ALL_PARAMETERS] = {0};
    unsigned flags = 0;
    size_t count = ALL_PARAMETERS;
    uint64_t chunk[MAX_RANK];
    int rank = HDF5(int, H5Pget_chunk, hid_t, int, uint64_t *)(properties, MAX_RANK, chunk);
    HDF5(int, H5Pget_filter_by_id2, hid_t, int, unsigned *, size_t *, unsigned *, size_t, char *,
         unsigned *)(properties, FILTER_BOUNDED, &flags, &count, words, 0, NULL, NULL);
    memcpy(&parameters, words, BOUNDED_PARAMETERS * sizeof *words);
    // After a shuffle, or any other filter, the bytes would no longer be numbers.
    int first = HDF5(int, H5Pget_filter2, hid_t, unsigned, void *, void *, void *, size_t, char *,
                     void *)(properties, 0, NULL, NULL, NULL, 0, NULL, NULL);
    if (first != FILTER_BOUNDED || rank < 1 || (count > 0 && parameters.version != VERSION) ||
        !describe_type(hdf5, type, &parameters)) {
        return -1;
    }
    parameters.version = VERSION;
    for (int i = 0; i < rank; i++) {
        bool joins_first = i > 0 && i <= rank - OUTGROW_CODEC_MAX_RANK;
        parameters.rank += !joins_first;
        parameters.shape[parameters.rank - 1] = (unsigned)chunk[i] * (joins_first ? parameters.shape[0] : 1);
    }
    int fill = FILL_UNDEFINED;
    uint64_t value = 0;
    HDF5(int, H5Pfill_value_defined, hid_t, int *)(properties, &fill);
    parameters.has_fill =
        fill > FILL_UNDEFINED && HDF5(int, H5Pget_fill_value, hid_t, hid_t, void *)(properties, type, &value) >= 0;
    if (parameters.is_big_endian) {
        swap_bytes((char *)&value, value_bytes((int)parameters.type), (int)parameters.type);
    }
    double number = 0;
    values_load((int)parameters.type, &value, 0, 1, &number);
    parameters.fill = number;
    memcpy(words, &parameters, sizeof words);
    return HDF5(int, H5Pmodify_filter, hid_t, int, unsigned, size_t, const unsigned *)(properties, FILTER_BOUNDED,
                                                                                       flags, ALL_PARAMETERS, words);
}

// A process may have several HDF5s. The right one is the caller.
static int set_local(hid_t properties, hid_t type, hid_t space) {
    (void)space;
    Dl_info caller;
    void *hdf5 = dladdr(__builtin_return_address(0), &caller) ? dlopen(caller.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (hdf5 == NULL) {
        return -1;
    }
    int status = describe_dataset(hdf5, properties, type);
    dlclose(hdf5);
    return status;
}

static size_t run(unsigned flags, size_t count, const unsigned *words, size_t size, size_t *capacity, void **bytes) {
    struct parameters parameters = {0};
    memcpy(&parameters, words, count == ALL_PARAMETERS ? sizeof parameters : 0);
    struct outgrow_codec_array array = {(int32_t)parameters.type, (int32_t)parameters.rank, {0}};
    for (int i = 0; i < OUTGROW_CODEC_MAX_RANK; i++) {
        array.shape[i] = parameters.shape[i];
    }
    bool decoding = (flags & FILTER_DECODES) != 0;
    size_t used = outgrow_codec_array_bytes(&array);
    size_t room = decoding ? used : outgrow_codec_most_bytes(&array);
    bool usable = parameters.version == VERSION && used > 0 && used <= MOST_CHUNK_BYTES && (decoding || size == used);
    void *result = usable ? malloc(room) : NULL;
    if (result == NULL) {
        return 0;
    }
    struct outgrow_codec_settings settings = settings_of(&parameters);
    if (parameters.is_big_endian && !decoding) {
        swap_bytes(*bytes, size, array.type);
    }
    int status = decoding ? outgrow_codec_decompress(*bytes, size, result, room)
                          : outgrow_codec_compress(&array, &settings, *bytes, result, &used);
    if (parameters.is_big_endian) {
        swap_bytes(decoding ? result : *bytes, decoding ? room : size, array.type);
    }
    return filter_finish(result, room, status == OUTGROW_CODEC_OK ? used : 0, capacity, bytes);
}

const struct filter_class *bounded_filter(void) {
    static const struct filter_class filter = {
        1, FILTER_BOUNDED, true, true, "Outgrow's error-bounded codec; see `outgrow env`", NULL, set_local, run};
    return &filter;
}
