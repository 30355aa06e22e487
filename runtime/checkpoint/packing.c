#include "checkpoint/packing.h"

#include "base/checksum.h"
#include "codec/bounded/libraries.h"
#include "os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>

#define BATCH_BYTES (4 * MIB)
enum { ZSTD_LEVEL = 1, WORTHWHILE_RATIO = 2, MOST_SKIPPED = 256 };

static void *(*new_compressor)(void);
static size_t (*free_compressor)(void *compressor);
static size_t (*compress)(void *compressor, void *to, size_t capacity, const void *from, size_t size, int level);
static size_t (*decompress)(void *to, size_t capacity, const void *from, size_t size);

static void load(void) {
    void *zstd = OPEN_CODEC("libzstd.so.1");
    if (zstd != NULL) {
        new_compressor = dlsym(zstd, "ZSTD_createCCtx");
        free_compressor = dlsym(zstd, "ZSTD_freeCCtx");
        compress = dlsym(zstd, "ZSTD_compressCCtx");
        decompress = dlsym(zstd, "ZSTD_decompress");
    }
}

static bool has_zstd(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return compress != NULL;
}

struct packer packer_open(const char *path, size_t bytes_to_compress) {
    int file = disk_open(path, O_WRONLY | O_CREAT | O_EXCL);
    int error = file < 0 ? errno : 0;
    // Filling the page cache takes longer than a fast disk does, and memory may be short.
    fcntl(file, F_SETFL, O_DIRECT);
    return (struct packer){file, error, mapping_anywhere(BATCH_BYTES + PIECE_BYTES),
                           .bytes_to_compress = bytes_to_compress, .compressor = has_zstd() ? new_compressor() : NULL};
}

// A direct write is refused if the file system cannot do it, or for the last, uneven batch.
static void flush(struct packer *packer, size_t size) {
    for (int tries = 2; packer->error == 0 && !disk_write(packer->file, packer->bytes, size, (off_t)packer->flushed);) {
        packer->error = errno == EINVAL && --tries > 0 ? 0 : errno;
        fcntl(packer->file, F_SETFL, 0);
    }
    packer->flushed += size;
    packer->used -= size;
    memmove(packer->bytes, packer->bytes + size, packer->used);
}

// Returns zero if it does not pay. Each vain try makes the next one later.
static size_t try_compressing(struct packer *packer, const void *bytes, size_t size) {
    if (packer->compressor == NULL || packer->bytes_to_compress < size || packer->to_skip > 0) {
        packer->to_skip -= packer->to_skip > 0;
        return 0;
    }
    size_t stored =
        compress(packer->compressor, packer->bytes + packer->used, size / WORTHWHILE_RATIO, bytes, size, ZSTD_LEVEL);
    packer->bytes_to_compress -= size;
    bool pays = stored < size; // an error is a huge number
    packer->to_skip = packer->skipped_last =
        pays ? 0 : (unsigned)min_size((2 * packer->skipped_last) + 1, MOST_SKIPPED);
    return pays ? stored : 0;
}

void packer_add(struct packer *packer, struct piece *piece, const void *bytes) {
    char *place = packer->bytes + packer->used;
    size_t stored = try_compressing(packer, bytes, piece->size);
    if (stored == 0) {
        stored = piece->size;
        memcpy(place, bytes, stored);
    }
    piece->offset = packer->flushed + packer->used;
    piece->stored = (uint32_t)stored;
    piece->checksum = checksum(place, stored);
    packer->used += stored;
    if (packer->used >= BATCH_BYTES) {
        flush(packer, BATCH_BYTES);
    }
}

int packer_close(struct packer *packer) {
    flush(packer, packer->used);
    int error = packer->error != 0 ? packer->error : disk_sync(packer->file) ? 0 : errno;
    disk_close(packer->file);
    mapping_release(packer->bytes, BATCH_BYTES + PIECE_BYTES);
    if (packer->compressor != NULL) {
        free_compressor(packer->compressor);
    }
    return error;
}

const char *piece_read(int file, const struct piece *piece, void *into) {
    static char stored[PIECE_BYTES];
    bool is_compressed = piece->stored < piece->size;
    char *bytes = into == NULL || is_compressed ? stored : into;
    REQUIRE(piece->stored <= piece->size && piece->size <= PIECE_BYTES);
    if (is_compressed && !has_zstd()) {
        fail("the checkpoint is compressed, and libzstd.so.1 was not found. Install it on all nodes.");
    }
    if (!disk_read(file, bytes, piece->stored, (off_t)piece->offset)) {
        return damage_from_errno(path_of_descriptor(file).text);
    }
    bool sound = checksum(bytes, piece->stored) == piece->checksum &&
                 (into == NULL || !is_compressed || decompress(into, piece->size, bytes, piece->stored) == piece->size);
    return sound ? NULL : "a checksum is wrong";
}
