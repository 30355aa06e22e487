// Each thread's list of its local variables. Only the thread changes it, without a lock, and any thread may read it.
#pragma once

#include "base/job.h"
#include "typecheck/objects.h"

struct object stacks_find(uintptr_t address);

// A function notes the depth before it pushes, and goes back to it on return, after a catch, and after setjmp.
EXPORT size_t outgrow_types_depth(void);
EXPORT void outgrow_types_push(const void *address, size_t bytes, const struct site *site);
EXPORT void outgrow_types_pop_to(size_t depth);

// Drops what was pushed below the caller's stack pointer.
EXPORT void outgrow_types_prune(void);
