// Replaces both names of each MPI function, since Fortran's bindings call the PMPI one. A profiling library of the
// program's own may take the other name.
#pragma once

#include "os/original.h"
#include "typecheck/findings.h"
#include "typecheck/shape.h"

#include <mpi.h>

// Returns whether the call is checked: it is the program's, not one that MPI or a check makes.
bool checking_begin(void);
void checking_end(void);

// Defines a wrapper. If the call is checked, `before` and `after` run, with `caller` and then `result` in scope.
// NOLINTBEGIN(bugprone-macro-parentheses): they are statements and lists
#define CHECKED(name, parameters, arguments, before, after)                                                            \
    EXPORT int PMPI_##name parameters {                                                                                \
        if (!checking_begin()) {                                                                                       \
            return ORIGINAL(PMPI_##name) arguments;                                                                    \
        }                                                                                                              \
        __attribute__((unused)) struct caller caller = caller_of("MPI_" #name);                                        \
        before;                                                                                                        \
        int result = ORIGINAL(PMPI_##name) arguments;                                                                  \
        after;                                                                                                         \
        checking_end();                                                                                                \
        return result;                                                                                                 \
    }                                                                                                                  \
    EITHER_NAME(name)
// NOLINTEND(bugprone-macro-parentheses)

#define EITHER_NAME(name) INTERPOSE extern __typeof__(PMPI_##name) MPI_##name __attribute__((alias("PMPI_" #name)))

// A count and a datatype. What MPI will refuse has a null shape. It is valid while the datatype is.
struct part part_from(int64_t count, MPI_Datatype type);

void check_reads(struct caller caller, const void *buffer, struct part part);
void check_writes(struct caller caller, const void *buffer, struct part part);
