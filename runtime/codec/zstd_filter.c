#include "codec/zstd_filter.h"

#include "base/job.h"
#include "base/rules.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

enum { DECODING = 0x100, USUAL_LEVEL = 3 };

// Part of libzstd's stable interface.
static struct {
    size_t (*compress)(void *to, size_t capacity, const void *from, size_t size, int level);
    size_t (*decompress)(void *to, size_t capacity, const void *from, size_t size);
    size_t (*compress_bound)(size_t size);
    unsigned long long (*decompress_bound)(const void *from, size_t size);
    unsigned (*is_error)(size_t result);
} zstd;

bool zstd_filter_load(void) {
    void *library = zstd.is_error == NULL ? dlopen("libzstd.so.1", RTLD_NOW) : NULL;
    if (library != NULL && dlsym(library, "ZSTD_decompressBound") != NULL) {
        zstd.compress = (__typeof__(zstd.compress))dlsym(library, "ZSTD_compress");
        zstd.decompress = (__typeof__(zstd.decompress))dlsym(library, "ZSTD_decompress");
        zstd.compress_bound = (__typeof__(zstd.compress_bound))dlsym(library, "ZSTD_compressBound");
        zstd.decompress_bound = (__typeof__(zstd.decompress_bound))dlsym(library, "ZSTD_decompressBound");
        zstd.is_error = (__typeof__(zstd.is_error))dlsym(library, "ZSTD_isError");
    }
    return zstd.is_error != NULL;
}

// Returns the new size, or zero for a failure. No chunk is larger than 4 GiB, so a frame that claims more is damaged.
static size_t run(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes) {
    if (!zstd_filter_load()) {
        return 0;
    }
    bool decoding = (flags & DECODING) != 0;
    size_t room = decoding ? zstd.decompress_bound(*bytes, size) : zstd.compress_bound(size);
    void *result = room <= 2 * (size_t)UINT32_MAX ? malloc(room + 1) : NULL;
    if (result == NULL) {
        return 0;
    }
    size_t used = decoding ? zstd.decompress(result, room, *bytes, size)
                           : zstd.compress(result, room, *bytes, size, count > 0 ? (int)parameters[0] : USUAL_LEVEL);
    if (zstd.is_error(used)) {
        free(result);
        return 0;
    }
    free(*bytes);
    *bytes = result;
    *capacity = room;
    return used;
}

const struct filter_class zstd_filter = {1, FILTER_ZSTD, true, true, "Zstandard", NULL, NULL, run};

#ifdef AS_PLUGIN
EXPORT int H5PLget_plugin_type(void) { return 0; }
EXPORT const void *H5PLget_plugin_info(void) { return &zstd_filter; }
#endif
