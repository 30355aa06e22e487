// Growing byte arrays in private memory, which also serve as lists of structs; and a cursor to read them back.
#pragma once

#include "base/report.h"

#include <stddef.h>
#include <string.h>

// All zeros is an empty buffer.
struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);
void buffer_free(struct buffer *buffer);

// Makes room for `more` bytes and returns where they would start. Earlier pointers into the buffer may dangle.
static inline void *buffer_reserve(struct buffer *buffer, size_t more) {
    if (buffer->bytes == NULL || buffer->size + more > buffer->capacity) {
        buffer_grow(buffer, more);
    }
    return buffer->bytes + buffer->size;
}

static inline void *buffer_extend(struct buffer *buffer, size_t more) {
    void *added = buffer_reserve(buffer, more);
    buffer->size += more;
    return added;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(buffer_extend(buffer, size), bytes, size);
    }
}

#define BUFFER_PUSH(buffer, type, ...) (*(type *)buffer_extend(buffer, sizeof(type)) = (type){__VA_ARGS__})
#define BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
#define BUFFER_ITEMS(buffer, type) ((type *)(buffer)->bytes)

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a variable
#define BUFFER_FOR_EACH(type, item, buffer)                                                                            \
    for (type *item = BUFFER_ITEMS(buffer, type); (size_t)((const char *)item - (buffer)->bytes) < (buffer)->size;     \
         item++)
// NOLINTEND(bugprone-macro-parentheses)

struct reader {
    const char *next;
    size_t left;
};

static inline const void *reader_take(struct reader *reader, size_t size) {
    REQUIRE(size <= reader->left);
    const void *taken = reader->next;
    reader->next += size;
    reader->left -= size;
    return taken;
}

static inline struct reader reader_of(const struct buffer *buffer) {
    return (struct reader){buffer->bytes, buffer->size};
}

// A part is a size and that many bytes, padded to a multiple of eight.
void buffer_append_part(struct buffer *buffer, const void *bytes, size_t size);
struct reader reader_take_part(struct reader *reader);

static inline void buffer_append_text(struct buffer *buffer, const char *text) {
    buffer_append_part(buffer, text, strlen(text) + 1);
}

static inline const char *reader_take_text(struct reader *reader) { return reader_take_part(reader).next; }

#define READ(reader, type) (*(const type *)reader_take(reader, sizeof(type)))
