// Compares what a call says about a buffer with what was allocated there.
#pragma once

#include "typecheck/findings.h"
#include "typecheck/shape.h"

struct use {
    struct caller caller;
    const char *verb; // "reads"
    uintptr_t address;
    struct part part;
};

void buffer_check(struct use use);

// With the object already looked for. Parts can leave it for others, unless it is a window.
void buffer_check_in(struct use use, struct object object);
