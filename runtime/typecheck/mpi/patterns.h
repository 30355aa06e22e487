// Who sends what to whom in each kind of collective call. Each function checks the buffers that count on this rank, and
// exchanges notes.
#pragma once

#include "typecheck/mpi/calls.h"

// A buffer with a slot for each peer. Where an array is null, the single value holds and the slots follow each other.
struct slots {
    const void *buffer;
    int count;
    MPI_Datatype type;
    const int *counts, *displacements;
    const MPI_Aint *addresses;
    const MPI_Datatype *types; // with these, displacements are in bytes
};

struct collective {
    struct caller caller;
    MPI_Comm communicator;
    bool blocks;
};

enum { EVERY_RANK = -0x7fff };

void pattern_broadcast(struct collective call, struct slots values, int root);
void pattern_gather(struct collective call, struct slots from, struct slots to, int root);
void pattern_scatter(struct collective call, struct slots from, struct slots to, int root);
void pattern_gather_to_all(struct collective call, struct slots from, struct slots to);
void pattern_all_to_all(struct collective call, struct slots from, struct slots to);

// `root` may be EVERY_RANK. The second writes nothing on rank 0.
void pattern_reduce(struct collective call, const void *from, struct slots to, int root);
void pattern_exclusive_scan(struct collective call, const void *from, struct slots to);
void pattern_reduce_scatter(struct collective call, const void *from, struct slots to);

// Unless `from_each`, all neighbours get the first slot.
void pattern_neighbours(struct collective call, struct slots from, bool from_each, struct slots to);
