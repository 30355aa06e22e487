// What lies at an offset into an array of some type.
#pragma once

#include "typecheck/description.h"

#include <stdbool.h>
#include <stddef.h>

// One number as a library takes it. TYPE_RAW fits anything, and TYPE_POINTER also a signed integer.
struct basic {
    enum type_kind kind;
    size_t bytes;
    const char *name;
};

struct elements {
    const struct source_type *type;
    size_t bytes; // of all
};

static inline bool type_is_record(const struct source_type *type) {
    return type->kind >= TYPE_RECORD && type->kind <= TYPE_OPEN_ENDED;
}

// How many bytes from `offset` on are certainly such numbers. Zero if the first is something else.
size_t layout_accepts(struct elements all, size_t offset, struct basic basic);

// The same for elements of exactly this type, which may be a record.
size_t layout_holds(struct elements all, size_t offset, const struct source_type *wanted);

struct innermost {
    char path[160];                 // such as "[3].wind[1]"
    const struct source_type *type; // null in padding
    size_t offset;                  // into that element
    size_t count;                   // of such elements in a row, from this one on
};

struct innermost layout_innermost(struct elements all, size_t offset);
