// Collective calls, each with the bytes that this rank brings to it. Other calls that wait are only timed.
#include "pmpi/calls.h"
#include "pmpi/messages.h"

static void note(MPI_Comm comm, const void *buffer, uint64_t bytes) {
    const struct communicator *communicator = communicator_of(comm);
    call_note((struct record){0, communicator->id, (uintptr_t)buffer, bytes, (uint32_t)communicator->members,
                              .kind = RECORD_COLLECTIVE});
}

// With MPI_IN_PLACE or MPI_ROOT, the count and type beside a buffer mean nothing.
static void note_part(MPI_Comm comm, const void *buffer, int count, MPI_Datatype type, int root) {
    bool unused = buffer == MPI_IN_PLACE || root == MPI_ROOT || root == MPI_PROC_NULL;
    note(comm, buffer, unused ? 0 : call_bytes(count, type));
}

static void note_parts(MPI_Comm comm, const void *buffer, const int *counts, MPI_Datatype type) {
    uint64_t bytes = 0;
    for (int peer = 0; buffer != MPI_IN_PLACE && peer < communicator_of(comm)->peers; peer++) {
        bytes += call_bytes(counts[peer], type);
    }
    note(comm, buffer, bytes);
}

#define SENT const void *from, int count, MPI_Datatype type
#define RECEIVED void *into, int room, MPI_Datatype into_type
#define RECEIVED_IN_PARTS void *into, const int rooms[], const int places[], MPI_Datatype into_type
#define SENT_IN_PARTS const void *from, const int counts[], const int starts[], MPI_Datatype type

#define REDUCES(name)                                                                                                  \
    WRAP(name, (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),                 \
         (from, into, count, type, op, comm), , note_part(comm, into, count, type, 0))

REDUCES(Allreduce);
REDUCES(Scan);
REDUCES(Exscan);
REDUCES(Reduce_scatter_block);

WRAP(Barrier, (MPI_Comm comm), (comm), , note(comm, NULL, 0));
WRAP(Bcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm), (buffer, count, type, root, comm), ,
     note_part(comm, buffer, count, type, root));
WRAP(Reduce, (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
     (from, into, count, type, op, root, comm), ,
     note_part(comm, from == MPI_IN_PLACE ? into : from, count, type, root));
WRAP(Reduce_scatter, (const void *from, void *into, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (from, into, counts, type, op, comm), ,
     note(comm, into, call_bytes(counts[0], type) * (uint64_t)communicator_of(comm)->peers));
WRAP(Gather, (SENT, RECEIVED, int root, MPI_Comm comm), (from, count, type, into, room, into_type, root, comm), ,
     note_part(comm, from, count, type, root));
WRAP(Gatherv, (SENT, RECEIVED_IN_PARTS, int root, MPI_Comm comm),
     (from, count, type, into, rooms, places, into_type, root, comm), , note_part(comm, from, count, type, root));
WRAP(Scatter, (SENT, RECEIVED, int root, MPI_Comm comm), (from, count, type, into, room, into_type, root, comm), ,
     note_part(comm, into, room, into_type, root));
WRAP(Scatterv, (SENT_IN_PARTS, RECEIVED, int root, MPI_Comm comm),
     (from, counts, starts, type, into, room, into_type, root, comm), , note_part(comm, into, room, into_type, root));
WRAP(Allgather, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, into, room, into_type, comm), ,
     note(comm, into, call_bytes(room, into_type) * (uint64_t)communicator_of(comm)->peers));
WRAP(Allgatherv, (SENT, RECEIVED_IN_PARTS, MPI_Comm comm), (from, count, type, into, rooms, places, into_type, comm), ,
     note_parts(comm, into, rooms, into_type));
WRAP(Alltoall, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, into, room, into_type, comm), ,
     note(comm, into, call_bytes(room, into_type) * (uint64_t)communicator_of(comm)->peers));
WRAP(Alltoallv, (SENT_IN_PARTS, RECEIVED_IN_PARTS, MPI_Comm comm),
     (from, counts, starts, type, into, rooms, places, into_type, comm), , note_parts(comm, into, rooms, into_type));

WRAP(Alltoallw,
     (const void *from, const int counts[], const int starts[], const MPI_Datatype types[], void *into,
      const int rooms[], const int places[], const MPI_Datatype into_types[], MPI_Comm comm),
     (from, counts, starts, types, into, rooms, places, into_types, comm), , note(comm, into, 0));
WRAP(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), (comm, copy), , note(comm, NULL, 0));
WRAP(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm *part), (comm, colour, key, part), ,
     note(comm, NULL, 0));

// The members of a nonblocking one meet where it completes.
#define REQUESTED MPI_Comm comm, MPI_Request *request
#define REMEMBER messages_remember(*request, (struct transfer){communicator_of(comm), .collective = true})

WRAP(Ibarrier, (REQUESTED), (comm, request), , REMEMBER);
WRAP(Ibcast, (void *buffer, int count, MPI_Datatype type, int root, REQUESTED),
     (buffer, count, type, root, comm, request), , REMEMBER);
WRAP(Iallreduce, (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, REQUESTED),
     (from, into, count, type, op, comm, request), , REMEMBER);
WRAP(Ireduce, (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, int root, REQUESTED),
     (from, into, count, type, op, root, comm, request), , REMEMBER);
WRAP(Iallgather, (SENT, RECEIVED, REQUESTED), (from, count, type, into, room, into_type, comm, request), , REMEMBER);
WRAP(Ialltoall, (SENT, RECEIVED, REQUESTED), (from, count, type, into, room, into_type, comm, request), , REMEMBER);

WRAP(Neighbor_allgather, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, into, room, into_type, comm), , );
WRAP(Neighbor_allgatherv, (SENT, RECEIVED_IN_PARTS, MPI_Comm comm),
     (from, count, type, into, rooms, places, into_type, comm), , );
WRAP(Neighbor_alltoall, (SENT, RECEIVED, MPI_Comm comm), (from, count, type, into, room, into_type, comm), , );
WRAP(Neighbor_alltoallv, (SENT_IN_PARTS, RECEIVED_IN_PARTS, MPI_Comm comm),
     (from, counts, starts, type, into, rooms, places, into_type, comm), , );
WRAP(Win_fence, (int assertion, MPI_Win window), (assertion, window), , );
WRAP(Win_lock, (int kind, int peer, int assertion, MPI_Win window), (kind, peer, assertion, window), , );
WRAP(Win_unlock, (int peer, MPI_Win window), (peer, window), , );
WRAP(Win_flush, (int peer, MPI_Win window), (peer, window), , );
WRAP(Win_complete, (MPI_Win window), (window), , );
WRAP(Win_wait, (MPI_Win window), (window), , );
WRAP(Win_start, (MPI_Group group, int assertion, MPI_Win window), (group, assertion, window), , );
WRAP(Win_lock_all, (int assertion, MPI_Win window), (assertion, window), , );
WRAP(Win_unlock_all, (MPI_Win window), (window), , );
WRAP(Win_flush_all, (MPI_Win window), (window), , );
