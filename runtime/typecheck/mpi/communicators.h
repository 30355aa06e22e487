// Gives each communicator a number on which its members agree without a message.
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

struct context {
    uint64_t id;
    uint64_t children, duplicates, collectives; // so far
    int rank;
    int peers;
    int world_ranks[]; // of the peers
};

// Messages are compared only if all of the program's pass through our wrappers.
void communicators_start(bool compares_messages);

// These are null unless signatures are compared on this communicator.
struct context *context_for_collectives(MPI_Comm communicator);
struct context *context_for_messages(MPI_Comm communicator);

static inline bool communicator_is_null(MPI_Comm communicator) {
    return communicator == MPI_COMM_NULL || communicator == (MPI_Comm)0;
}
