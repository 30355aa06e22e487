// The constants that the compiler writes into each object file; see outgrow.typecheck.Descriptions.
#pragma once

#include <stdint.h>

enum type_kind {
    TYPE_RAW,       // storage for anything
    TYPE_CHARACTER, // of either sign
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_ENUMERATION,
    TYPE_LOGICAL,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_RECORD,     // a struct, class or union: members may overlap
    TYPE_WITH_GAPS,  // a record with a virtual base, which lies wherever no member does
    TYPE_OPEN_ENDED, // a record whose last member has no bound
    TYPE_OCTET       // unsigned char or std::byte, whose arrays are also storage
};

struct source_type {
    const char *name;
    int64_t kind;
    uint64_t bytes;
    uint64_t identity; // a hash of the layout, the same in every file
    int64_t member_count;
    const struct member *members;
};

// Arrays are flattened.
struct member {
    const char *name; // empty for a base class
    uint64_t offset;
    uint64_t count; // zero if it has no bound
    const struct source_type *type;
};

// An allocation or a call.
struct site {
    const char *file;
    int64_t line;
    const char *name;               // of the variable, or the called function; may be empty
    const struct source_type *type; // null if it is unknown
    uint64_t count;                 // of an allocation: if not zero, only this many elements have the type
};
