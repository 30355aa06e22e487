// A chunk is one stream, which does not tell its size. The parameter is the level.
#include "base/rules.h"
#include "codec/bounded/libraries.h"
#include "codec/filters.h"

#include <limits.h>
#include <stdlib.h>

enum { USUAL_LEVEL = 9, OUTPUT_IS_FULL = -8, FIRST_GUESS_RATIO = 4, OVERHEAD_BYTES = 600 };

static int (*compress)(void *to, unsigned *size, void *from, unsigned length, int level, int verbosity, int effort);
static int (*decompress)(void *to, unsigned *size, void *from, unsigned length, int small, int verbosity);

static size_t run(unsigned flags, size_t count, const unsigned *parameters, size_t size, size_t *capacity,
                  void **bytes) {
    bool decoding = (flags & FILTER_DECODES) != 0;
    for (size_t wanted = (decoding ? FIRST_GUESS_RATIO * size : size + (size / 100)) + OVERHEAD_BYTES;; wanted *= 4) {
        unsigned room = wanted < UINT_MAX ? (unsigned)wanted : UINT_MAX;
        unsigned used = room;
        void *result = size < UINT_MAX ? malloc(room) : NULL;
        if (result == NULL) {
            return 0;
        }
        int level = count > 0 ? (int)parameters[0] : USUAL_LEVEL;
        int status = decoding ? decompress(result, &used, *bytes, (unsigned)size, 0, 0)
                              : compress(result, &used, *bytes, (unsigned)size, level, 0, 0);
        if (status != OUTPUT_IS_FULL || room == UINT_MAX) {
            return filter_finish(result, room, status == 0 ? used : 0, capacity, bytes);
        }
        free(result);
    }
}

const struct filter_class *bzip2_filter(void) {
    static const struct filter_class filter = {1, FILTER_BZIP2, true, true, "bzip2", NULL, NULL, run};
    void *library = OPEN_CODEC("libbz2.so.1");
    if (library == NULL) {
        return NULL;
    }
    compress = dlsym(library, "BZ2_bzBuffToBuffCompress");
    decompress = dlsym(library, "BZ2_bzBuffToBuffDecompress");
    return &filter;
}
