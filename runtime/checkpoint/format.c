#include "checkpoint/format.h"

#include "base/checksum.h"
#include "base/report.h"

#include <errno.h>

struct seal {
    char magic[4];
    uint32_t version;
    uint64_t generation;
};

const char sealed_is_newer[] = "a later version of Outgrow wrote it";

bool sealed_save(const char *path, const char *magic, uint64_t generation, const struct buffer *body) {
    struct buffer all = {0};
    BUFFER_PUSH(&all, struct seal, .version = FORMAT_VERSION, .generation = generation);
    memcpy(all.bytes, magic, sizeof(struct seal){0}.magic);
    buffer_append(&all, body->bytes, body->size);
    buffer_append(&all, &(uint32_t){checksum(all.bytes, all.size)}, sizeof(uint32_t));
    bool saved = disk_save(path, all.bytes, all.size);
    int error = errno;
    buffer_free(&all);
    errno = error;
    return saved;
}

const char *damage_from_errno(const char *path) {
    if (errno != ENOENT && errno != ENODATA) {
        fail("cannot read %s: %s. Start again. If it stays so, remove the file, to fall back to the generation before.",
             path, strerror(errno));
    }
    return errno == ENODATA ? "it is cut short" : strerror(errno);
}

static const char *examine(const struct buffer *all, const char *magic, uint64_t generation) {
    uint32_t sum = 0;
    const struct seal *seal = BUFFER_ITEMS(all, struct seal);
    if (all->size < sizeof *seal + sizeof sum) {
        return "it is cut short";
    }
    memcpy(&sum, all->bytes + all->size - sizeof sum, sizeof sum);
    if (sum != checksum(all->bytes, all->size - sizeof sum) || memcmp(seal->magic, magic, sizeof seal->magic) != 0) {
        return "its checksum is wrong";
    }
    return seal->version != FORMAT_VERSION  ? sealed_is_newer
           : seal->generation != generation ? "it belongs to another generation"
                                            : NULL;
}

const char *sealed_load(const char *path, const char *magic, uint64_t generation, struct buffer *body) {
    struct buffer all = {0};
    const char *trouble = disk_load(path, &all) ? examine(&all, magic, generation) : damage_from_errno(path);
    body->size = 0;
    if (trouble == NULL) {
        buffer_append(body, all.bytes + sizeof(struct seal), all.size - sizeof(struct seal) - sizeof(uint32_t));
    }
    buffer_free(&all);
    return trouble;
}
