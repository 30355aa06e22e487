// The shapes of MPI's own datatypes.
#pragma once

#include "typecheck/shape.h"

#include <mpi.h>

void predefined_start(void);

// It lasts for ever. Null for a type that is not listed.
struct shape *predefined_shape(MPI_Datatype type);

// A reference, for a type that is neither listed nor made of others. What is unknown counts as bytes.
struct shape *predefined_by_kind(MPI_Datatype type, int combiner);
