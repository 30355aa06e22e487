// The library that traces a plain MPI program. `outgrow profile` preloads it.
//
// It replaces both names of each function, since Fortran's bindings call the PMPI one.
#pragma once

#include "os/original.h"
#include "trace/activity.h"

#include <mpi.h>

// Whether the calling thread has called MPI, and is now in the program's own code.
bool call_is_between(void);

// Returns whether this call is traced: it is the program's, not one that MPI makes itself.
bool call_begin(void);

// `frame` is the wrapper's. A fruitless call only looked, and shares a record with the ones that follow.
void call_end(const char *name, const uintptr_t *frame, bool fruitless);

// Defines a wrapper. `before` and `after` run if it is traced, and `after` may set `fruitless`.
// NOLINTBEGIN(bugprone-macro-parentheses): they are statements and lists
#define WRAP(name, parameters, arguments, before, after)                                                               \
    EXPORT int PMPI_##name parameters {                                                                                \
        if (!call_begin()) {                                                                                           \
            return ORIGINAL(PMPI_##name) arguments;                                                                    \
        }                                                                                                              \
        bool fruitless = false;                                                                                        \
        before;                                                                                                        \
        int result = ORIGINAL(PMPI_##name) arguments;                                                                  \
        if (result == MPI_SUCCESS) {                                                                                   \
            after;                                                                                                     \
        }                                                                                                              \
        call_end("MPI_" #name, __builtin_frame_address(0), fruitless);                                                 \
        return result;                                                                                                 \
    }                                                                                                                  \
    ALSO_WITHOUT_P(name)
// NOLINTEND(bugprone-macro-parentheses)

#define ALSO_WITHOUT_P(name) EXPORT extern __typeof__(PMPI_##name) MPI_##name __attribute__((alias("PMPI_" #name)))

// Adds a record to the call that is under way.
void call_note(struct record record);

uint64_t call_bytes(int count, MPI_Datatype type);
