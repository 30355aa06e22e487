// A chunk is one Blosc 1 buffer. base/rules.h has the parameters.
#include "base/rules.h"
#include "codec/bounded/libraries.h"
#include "codec/filters.h"

#include <stdlib.h>

enum { OVERHEAD_BYTES = 16 };

static int (*compress)(int level, int shuffle, size_t value_bytes, size_t size, const void *from, void *to,
                       size_t capacity, const char *codec, size_t block_bytes, int threads);
static int (*decompress)(const void *from, void *to, size_t capacity, int threads);
static int (*validate)(const void *buffer, size_t size, size_t *decoded_size);
static int (*name_codec)(int number, const char **name);

static int encode(const unsigned *parameters, const void *from, size_t size, void *to) {
    const char *codec = NULL;
    size_t value_bytes = parameters[BLOSC_VALUE_BYTES] > 0 ? parameters[BLOSC_VALUE_BYTES] : sizeof(float);
    return name_codec((int)parameters[BLOSC_CODEC], &codec) < 0
               ? 0
               : compress((int)parameters[BLOSC_LEVEL], (int)parameters[BLOSC_SHUFFLES], value_bytes, size, from, to,
                          size + OVERHEAD_BYTES, codec, 0, 1);
}

static size_t run(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes) {
    bool decoding = (flags & FILTER_DECODES) != 0;
    size_t room = size + OVERHEAD_BYTES;
    bool usable = decoding ? validate(*bytes, size, &room) == 0 : count >= BLOSC_PARAMETERS;
    void *result = usable ? malloc(room + 1) : NULL;
    if (result == NULL) {
        return 0;
    }
    int used = decoding ? decompress(*bytes, result, room, 1) : encode(parameters, *bytes, size, result);
    return filter_finish(result, room, used > 0 ? (size_t)used : 0, capacity, bytes);
}

const struct filter_class *blosc_filter(void) {
    static const struct filter_class filter = {1, FILTER_BLOSC, true, true, "blosc", NULL, NULL, run};
    void *library = OPEN_CODEC("libblosc.so.1");
    if (library == NULL) {
        return NULL;
    }
    compress = dlsym(library, "blosc_compress_ctx");
    decompress = dlsym(library, "blosc_decompress_ctx");
    validate = dlsym(library, "blosc_cbuffer_validate");
    name_codec = dlsym(library, "blosc_compcode_to_compname");
    return validate != NULL ? &filter : NULL;
}
