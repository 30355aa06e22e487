// The program's heap blocks and global variables, by address. For any thread.
#pragma once

#include "base/job.h"
#include "base/units.h"
#include "typecheck/layout.h"

// All zeros stands for memory of unknown origin.
struct object {
    struct range whole;
    struct range typed; // the part that holds elements of `type`; the rest may hold anything
    const struct source_type *type;
    const struct site *site;
    enum { ORIGIN_UNKNOWN, ORIGIN_HEAP, ORIGIN_WRAPPER, ORIGIN_MPI, ORIGIN_STACK, ORIGIN_GLOBAL, ORIGIN_WINDOW } origin;
};

struct object object_of(const void *address, size_t bytes, const struct site *site, int origin);

static inline struct elements object_elements(const struct object *object) {
    return (struct elements){object->type, range_length(object->typed)};
}

// It takes the place of those that it overlaps.
void objects_add(struct object object);

// Returns the object that started here. It takes no lock if there is none.
struct object objects_forget(const void *address);

struct object objects_find(uintptr_t address);

// Notes that the program has turned an object's address into a number, so that a displacement may lead there.
EXPORT void outgrow_types_addressed(const void *start);

// It may err towards yes.
bool object_was_addressed(const struct object *object);

// Also looks on the threads' stacks, and just past the end of heap blocks.
struct object objects_locate(uintptr_t address);
