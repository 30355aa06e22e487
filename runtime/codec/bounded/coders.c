#include "codec/bounded/coders.h"

#include "codec/bounded/libraries.h"

#include <pthread.h>

enum { ZSTD_LEVEL = 1, FEWEST_BYTES = 32 };

static size_t (*zstd_compress)(void *to, size_t capacity, const void *from, size_t size, int level);
static size_t (*zstd_decompress)(void *to, size_t capacity, const void *from, size_t size);
static int (*lz4_compress)(const void *from, void *to, int size, int capacity);
static int (*lz4_decompress)(const void *from, void *to, int size, int capacity);

static void load(void) {
    void *zstd = OPEN_CODEC("libzstd.so.1");
    void *lz4 = OPEN_CODEC("liblz4.so.1");
    zstd_compress = zstd == NULL ? NULL : dlsym(zstd, "ZSTD_compress");
    zstd_decompress = zstd == NULL ? NULL : dlsym(zstd, "ZSTD_decompress");
    lz4_compress = lz4 == NULL ? NULL : dlsym(lz4, "LZ4_compress_default");
    lz4_decompress = lz4 == NULL ? NULL : dlsym(lz4, "LZ4_decompress_safe");
}

static bool is_installed(enum outgrow_codec_coder coder) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return coder == OUTGROW_LZ4 ? lz4_compress != NULL : coder != OUTGROW_ZSTD || zstd_compress != NULL;
}

// Both libraries fail if the result does not fit: zstd with a huge number, and LZ4 with zero. A block's sections are
// far below 2 GiB.
void coder_put(struct work *work, struct sink *sink, const struct sink *bytes, enum outgrow_codec_coder coder) {
    if (coder == OUTGROW_USUAL_CODER) {
        coder = is_installed(OUTGROW_ZSTD) ? OUTGROW_ZSTD : OUTGROW_NO_CODER;
    } else if (!is_installed(coder)) {
        work_fail(work, OUTGROW_CODEC_NO_LIBRARY);
    }
    size_t mark = work->used;
    size_t size = sink_size(bytes);
    size_t coded_size = 0;
    struct sink coded = sink_new(work, size);
    if (coder != OUTGROW_NO_CODER && size >= FEWEST_BYTES) {
        coded_size = coder == OUTGROW_ZSTD ? zstd_compress(coded.start, size, bytes->start, size, ZSTD_LEVEL)
                                           : (size_t)lz4_compress(bytes->start, coded.start, (int)size, (int)size);
    }
    bool gains = coded_size > 0 && coded_size < size;
    put_number(sink, gains ? coder : OUTGROW_NO_CODER);
    if (gains) {
        put_number(sink, size);
        coded.next += coded_size;
    }
    put_section(sink, gains ? &coded : bytes);
    work->used = mark;
}

struct source coder_take(struct source *source, size_t most_bytes) {
    enum outgrow_codec_coder coder = take_number(source, OUTGROW_ZSTD);
    work_expect(source->work, coder != OUTGROW_USUAL_CODER);
    if (coder == OUTGROW_NO_CODER) {
        return take_section(source);
    }
    if (!is_installed(coder)) {
        work_fail(source->work, OUTGROW_CODEC_NO_LIBRARY);
    }
    size_t size = take_number(source, most_bytes);
    struct source coded = take_section(source);
    work_expect(source->work, source_left(&coded) < size);
    uint8_t *bytes = work_take(source->work, size);
    size_t decoded = coder == OUTGROW_ZSTD
                         ? zstd_decompress(bytes, size, coded.next, source_left(&coded))
                         : (size_t)lz4_decompress(coded.next, bytes, (int)source_left(&coded), (int)size);
    work_expect(source->work, decoded == size);
    return (struct source){source->work, bytes, bytes + size};
}
