// Where a library takes which numbers to lie: an MPI datatype, or a netCDF type and request, as a tree.
#pragma once

#include "typecheck/layout.h"

#include <stdatomic.h>

// Stands for a sequence of basic types. Sequences can be joined and repeated without being spelt out.
struct signature {
    uint64_t length;
    uint64_t hash;
    uint64_t shift; // what appending this sequence multiplies a hash by
};

struct part {
    int64_t offset;
    int64_t count;
    int64_t stride;
    struct shape *shape;
};

struct shape {
    atomic_long references;
    struct basic basic; // of a leaf, or of every leaf if `uniform`
    bool uniform;       // it has only one basic type, at multiples of that type's size
    bool untyped;       // it has raw bytes somewhere
    bool addressed;     // its own parts' offsets are given in bytes, so they may lead to other objects
    bool loose;         // it or a descendant is addressed
    int64_t bytes, extent;
    int64_t low, high; // its first byte, and the one after its last
    struct signature signature;
    char text[80];
    size_t part_count;
    struct part parts[];
};

// These return a reference. A shape is made by adding up to `most_parts` parts; `shape_add` takes a reference of its
// own.
struct shape *shape_leaf(struct basic basic);
struct shape *shape_begin(size_t most_parts, bool addressed);
void shape_add(struct shape *shape, struct part part);
struct shape *shape_end(struct shape *shape);

// Takes over the reference to the part's shape.
struct shape *shape_around(struct part part);

struct shape *shape_retain(struct shape *shape);
void shape_release(struct shape *shape);

static inline struct part part_of(struct shape *shape, int64_t count) {
    return (struct part){0, count, shape->extent, shape};
}

static inline bool part_is_empty(struct part part) { return part.count <= 0 || part.shape->bytes == 0; }

// Of the part's first `length` basic types, or of all if it has fewer.
struct signature part_signature(struct part part, uint64_t length);

struct part_text {
    char text[112];
};

// "10 x MPI_INT"
struct part_text part_text(struct part part);
