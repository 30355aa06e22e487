#include "base/buffer.h"

#include "base/private_heap.h"
#include "base/units.h"

// Each barrier makes and frees a few buffers, so a thread keeps some of the small ones, whose sizes are powers of two.
enum { SMALLEST_POWER = 8, LARGEST_POWER = 16, SPARES_OF_A_SIZE = 4 };

static PER_THREAD struct spares {
    size_t count;
    char *storage[SPARES_OF_A_SIZE];
} spares[LARGEST_POWER + 1];

static struct buffer with_capacity(size_t wanted) {
    size_t power = wanted <= 1 << SMALLEST_POWER ? SMALLEST_POWER : (size_t)(64 - __builtin_clzl(wanted - 1));
    if (power > LARGEST_POWER) {
        return (struct buffer){private_allocate(wanted), 0, wanted};
    }
    struct spares *kept = &spares[power];
    size_t capacity = (size_t)1 << power;
    return (struct buffer){kept->count > 0 ? kept->storage[--kept->count] : private_allocate(capacity), 0, capacity};
}

void buffer_grow(struct buffer *buffer, size_t more) {
    struct buffer grown = with_capacity(max_size(buffer->size + more, 2 * buffer->capacity));
    grown.size = buffer->size;
    if (buffer->bytes != NULL) {
        memcpy(grown.bytes, buffer->bytes, buffer->size);
    }
    buffer_free(buffer);
    *buffer = grown;
}

void buffer_free(struct buffer *buffer) {
    if (buffer->bytes != NULL) {
        struct spares *kept = buffer->capacity > 1 << LARGEST_POWER ? NULL : &spares[__builtin_ctzl(buffer->capacity)];
        if (kept != NULL && kept->count < SPARES_OF_A_SIZE) {
            kept->storage[kept->count++] = buffer->bytes;
        } else {
            private_free(buffer->bytes);
        }
    }
    *buffer = (struct buffer){0};
}

void buffer_append_part(struct buffer *buffer, const void *bytes, size_t size) {
    BUFFER_PUSH(buffer, uint64_t, size);
    buffer_append(buffer, bytes, size);
    buffer_append(buffer, &(uint64_t){0}, round_up(size, 8) - size);
}

struct reader reader_take_part(struct reader *reader) {
    size_t size = READ(reader, uint64_t);
    return (struct reader){reader_take(reader, round_up(size, 8)), size};
}
