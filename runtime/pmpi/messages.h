// Records the two ends of a message, and remembers those that belong to a request.
#pragma once

#include "pmpi/communicators.h"

#include <stdbool.h>

struct transfer {
    const struct communicator *communicator;
    const void *buffer;
    uint64_t bytes; // of a send, like the next two
    int peer, tag;
    bool sends, persistent, collective;
};

void messages_note_send(struct transfer transfer);
void messages_note_receive(struct transfer transfer, const MPI_Status *status);

void messages_remember(MPI_Request request, struct transfer transfer);
void messages_forget(MPI_Request request);
void messages_start(MPI_Request request);

// `request` is the handle from before the call that completed it.
void messages_complete(MPI_Request request, const MPI_Status *status);
