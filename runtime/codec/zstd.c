// A chunk is one frame. The parameter is the level.
#include "base/rules.h"
#include "codec/bounded/libraries.h"
#include "codec/filters.h"

#include <stdlib.h>

enum { USUAL_LEVEL = 3 };

static size_t (*compress)(void *to, size_t capacity, const void *from, size_t size, int level);
static size_t (*decompress)(void *to, size_t capacity, const void *from, size_t size);
static size_t (*compress_bound)(size_t size);
static unsigned long long (*decompress_bound)(const void *from, size_t size);
static unsigned (*is_error)(size_t result);

static size_t run(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes) {
    bool decoding = (flags & FILTER_DECODES) != 0;
    size_t room = decoding ? decompress_bound(*bytes, size) : compress_bound(size);
    void *result = room <= MOST_CHUNK_BYTES ? malloc(room + 1) : NULL;
    if (result == NULL) {
        return 0;
    }
    size_t used = decoding ? decompress(result, room, *bytes, size)
                           : compress(result, room, *bytes, size, count > 0 ? (int)parameters[0] : USUAL_LEVEL);
    return filter_finish(result, room, is_error(used) ? 0 : used, capacity, bytes);
}

const struct filter_class *zstd_filter(void) {
    static const struct filter_class filter = {1, FILTER_ZSTD, true, true, "Zstandard", NULL, NULL, run};
    void *library = OPEN_CODEC("libzstd.so.1");
    if (library == NULL) {
        return NULL;
    }
    compress = dlsym(library, "ZSTD_compress");
    decompress = dlsym(library, "ZSTD_decompress");
    compress_bound = dlsym(library, "ZSTD_compressBound");
    decompress_bound = dlsym(library, "ZSTD_decompressBound");
    is_error = dlsym(library, "ZSTD_isError");
    return decompress_bound != NULL ? &filter : NULL;
}
