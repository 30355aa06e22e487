#include "checkpoint/digest.h"

#include "checkpoint/format.h"

#include <errno.h>
#include <sys/random.h>

struct pair {
    uint64_t first, second;
};

static const struct pair *key(void) {
    static struct pair words[PIECE_BYTES / sizeof(struct pair)];
    static size_t filled;
    while (filled < PIECE_BYTES) {
        ssize_t count = getrandom((char *)words + filled, PIECE_BYTES - filled, 0);
        REQUIRE(count > 0 || errno == EINTR);
        filled += count > 0 ? (size_t)count : 0;
    }
    return words;
}

static piece_digest product(const char *bytes, size_t size, struct pair key) {
    struct pair words = {0};
    memcpy(&words, bytes, size);
    return (piece_digest)(words.first + key.first) * (words.second + key.second);
}

piece_digest digest_piece(const void *bytes, size_t size) {
    const struct pair *keys = key();
    size_t pairs = size / sizeof *keys;
    size_t rest = size % sizeof *keys;
    piece_digest sum = rest > 0 ? product((const char *)bytes + size - rest, rest, keys[pairs]) : 0;
    for (size_t i = 0; i < pairs; i++) {
        sum += product((const char *)bytes + (i * sizeof *keys), sizeof *keys, keys[i]);
    }
    return sum;
}
