// What is left to do for a request, or for a message that a probe has matched, by its handle. For any thread.
#pragma once

#include "typecheck/mpi/channels.h"

struct pending {
    struct pending *next;
    uintptr_t handle;
    enum { PENDING_RECEIVE, PENDING_MESSAGE, LASTING_RECEIVE, LASTING_SEND } kind;
    struct receive *receive; // null while a lasting one is inactive

    // What MPI_Start does.
    struct caller caller;
    struct part part;
    struct channel_key key;
    int world_rank;
};

// It takes a reference to the part's shape.
void pending_add(struct pending pending);

// Null if the message is not ours.
struct receive *pending_take_message(MPI_Message message);
