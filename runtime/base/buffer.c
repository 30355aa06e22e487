#include "base/buffer.h"

#include "base/private_heap.h"
#include "base/units.h"

void *buffer_reserve(struct buffer *buffer, size_t more) {
    if (buffer->bytes == NULL || buffer->size + more > buffer->capacity) {
        size_t capacity = max_size(max_size(buffer->size + more, 2 * buffer->capacity), 256);
        char *bytes = private_allocate(capacity);
        if (buffer->bytes != NULL) {
            memcpy(bytes, buffer->bytes, buffer->size);
            private_free(buffer->bytes);
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    return buffer->bytes + buffer->size;
}

void buffer_free(struct buffer *buffer) {
    private_free(buffer->bytes);
    *buffer = (struct buffer){0};
}
