#include "pmpi/calls.h"
#include "pmpi/messages.h"

static struct transfer outgoing(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    return (struct transfer){communicator_of(comm), buffer, call_bytes(count, type), to, tag, .sends = true};
}

static struct transfer incoming(const void *buffer, MPI_Comm comm) {
    return (struct transfer){.communicator = communicator_of(comm), .buffer = buffer};
}

static struct transfer persistent(struct transfer transfer) {
    transfer.persistent = true;
    return transfer;
}

#define ENVELOPE int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define MESSAGE buffer, count, type, peer, tag, comm
#define KEEP_STATUS                                                                                                    \
    MPI_Status own_status;                                                                                             \
    status = status == MPI_STATUS_IGNORE ? &own_status : status

#define SENDS(name, immediate)                                                                                         \
    WRAP(name, (const void *buffer, ENVELOPE), (MESSAGE), , messages_note_send(outgoing(MESSAGE)));                    \
    WRAP(immediate, (const void *buffer, ENVELOPE, MPI_Request *request), (MESSAGE, request), ,                        \
         messages_note_send(outgoing(MESSAGE)));                                                                       \
    WRAP(name##_init, (const void *buffer, ENVELOPE, MPI_Request *request), (MESSAGE, request), ,                      \
         messages_remember(*request, persistent(outgoing(MESSAGE))))

SENDS(Send, Isend);
SENDS(Ssend, Issend);
SENDS(Bsend, Ibsend);
SENDS(Rsend, Irsend);

WRAP(Recv, (void *buffer, ENVELOPE, MPI_Status *status), (MESSAGE, status), KEEP_STATUS,
     messages_note_receive(incoming(buffer, comm), status));
WRAP(Irecv, (void *buffer, ENVELOPE, MPI_Request *request), (MESSAGE, request), ,
     messages_remember(*request, incoming(buffer, comm)));
WRAP(Recv_init, (void *buffer, ENVELOPE, MPI_Request *request), (MESSAGE, request), ,
     messages_remember(*request, persistent(incoming(buffer, comm))));

WRAP(Sendrecv,
     (const void *buffer, int count, MPI_Datatype type, int peer, int tag, void *into, int room, MPI_Datatype into_type,
      int from, int from_tag, MPI_Comm comm, MPI_Status *status),
     (buffer, count, type, peer, tag, into, room, into_type, from, from_tag, comm, status), KEEP_STATUS,
     (messages_note_send(outgoing(MESSAGE)), messages_note_receive(incoming(into, comm), status)));
WRAP(Sendrecv_replace,
     (void *buffer, int count, MPI_Datatype type, int peer, int tag, int from, int from_tag, MPI_Comm comm,
      MPI_Status *status),
     (buffer, count, type, peer, tag, from, from_tag, comm, status), KEEP_STATUS,
     (messages_note_send(outgoing(MESSAGE)), messages_note_receive(incoming(buffer, comm), status)));

WRAP(Probe, (int peer, int tag, MPI_Comm comm, MPI_Status *status), (peer, tag, comm, status), , );
WRAP(Iprobe, (int peer, int tag, MPI_Comm comm, int *found, MPI_Status *status), (peer, tag, comm, found, status), ,
     fruitless = !*found);

// A matched message counts as received when it is found.
WRAP(Mprobe, (int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
     (peer, tag, comm, message, status), KEEP_STATUS, messages_note_receive(incoming(NULL, comm), status));
WRAP(
    Improbe, (int peer, int tag, MPI_Comm comm, int *found, MPI_Message *message, MPI_Status *status),
    (peer, tag, comm, found, message, status), KEEP_STATUS, fruitless = !*found;
    if (*found) { messages_note_receive(incoming(NULL, comm), status); });
WRAP(Mrecv, (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
     (buffer, count, type, message, status), , );
