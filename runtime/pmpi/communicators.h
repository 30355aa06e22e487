// A communicator as all its members see it.
#pragma once

#include <mpi.h>
#include <stdint.h>

// Communicators with the same members have the same id.
struct communicator {
    uint64_t id;
    int members;
    int peers;
    int world_ranks[]; // of the peers; negative for one from another job
};

// The result is never freed, since a request may outlive its communicator.
const struct communicator *communicator_of(MPI_Comm handle);
