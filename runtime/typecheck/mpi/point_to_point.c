#include "typecheck/mpi/calls.h"
#include "typecheck/mpi/communicators.h"
#include "typecheck/mpi/process.h"
#include "typecheck/mpi/requests.h"

// One side of a message. Its part has no shape if there is nothing to compare.
struct side {
    struct caller caller;
    struct part part;
    struct channel_key key;
    int world_rank;
};

static struct side sending(struct caller caller, const void *buffer, int count, MPI_Datatype type, int target, int tag,
                           MPI_Comm communicator) {
    struct part part = target == MPI_PROC_NULL ? (struct part){0} : part_from(count, type);
    check_reads(caller, buffer, part);
    const struct context *context = context_for_messages(communicator);
    return context == NULL || target < 0 || target >= context->peers || tag < 0
               ? (struct side){0}
               : (struct side){caller, part, {context->id, context->rank, tag}, context->world_ranks[target]};
}

static struct side receiving(struct caller caller, const void *buffer, int count, MPI_Datatype type, int source,
                             int tag, MPI_Comm communicator) {
    struct part part = source == MPI_PROC_NULL ? (struct part){0} : part_from(count, type);
    check_writes(caller, buffer, part);
    const struct context *context = context_for_messages(communicator);
    return context == NULL || (source < 0 && source != MPI_ANY_SOURCE) || source >= context->peers ||
                   (tag < 0 && tag != MPI_ANY_TAG)
               ? (struct side){0}
               : (struct side){caller, part, {context->id, source, tag}, 0};
}

static void announce(struct side side) {
    if (side.part.shape != NULL) {
        struct note note = note_of(side.key, side.part, side.caller.site);
        channels_announce(&note, side.world_rank);
    }
}

static struct receive *post(struct side side) {
    return side.part.shape == NULL ? NULL : receive_post(side.key, side.caller, side.part);
}

static void finish(struct receive *receive, int result, const MPI_Status *status) {
    if (receive != NULL) {
        result == MPI_SUCCESS ? receive_finish(receive, status) : receive_abandon(receive);
    }
}

static void follow(struct receive *receive, int result, const MPI_Request *request) {
    if (receive != NULL && result == MPI_SUCCESS) {
        pending_add((struct pending){.handle = (uintptr_t)*request, .kind = PENDING_RECEIVE, .receive = receive});
    } else if (receive != NULL) {
        receive_abandon(receive);
    }
}

static void keep(struct side side, int kind, int result, const MPI_Request *request) {
    if (side.part.shape != NULL && result == MPI_SUCCESS) {
        pending_add(
            (struct pending){NULL, (uintptr_t)*request, kind, NULL, side.caller, side.part, side.key, side.world_rank});
    }
}

// Compares before the message is received, since MPI ends the program if it is too long. A wildcard must then take
// the message that was compared.
static struct receive *look_ahead(struct side side, MPI_Comm communicator, int *source, int *tag) {
    struct receive *receive = post(side);
    if (receive == NULL || process_has_concurrent_calls()) {
        return receive;
    }
    MPI_Status status;
    int result = PMPI_Probe(*source, *tag, communicator, &status);
    finish(receive, result, &status);
    if (result == MPI_SUCCESS) {
        *source = status.MPI_SOURCE;
        *tag = status.MPI_TAG;
    }
    return NULL;
}

#define MESSAGE int count, MPI_Datatype type, int peer, int tag, MPI_Comm communicator
#define OF_MESSAGE buffer, count, type, peer, tag, communicator
#define WITH_STATUS                                                                                                    \
    MPI_Status own_status;                                                                                             \
    status = status == MPI_STATUS_IGNORE ? &own_status : status

#define SENDS(blocking, immediate)                                                                                     \
    CHECKED(blocking, (const void *buffer, MESSAGE), (OF_MESSAGE), announce(sending(caller, OF_MESSAGE)), );           \
    CHECKED(immediate, (const void *buffer, MESSAGE, MPI_Request *request), (OF_MESSAGE, request),                     \
            announce(sending(caller, OF_MESSAGE)), );                                                                  \
    CHECKED(blocking##_init, (const void *buffer, MESSAGE, MPI_Request *request), (OF_MESSAGE, request),               \
            struct side side = sending(caller, OF_MESSAGE), keep(side, LASTING_SEND, result, request))

SENDS(Send, Isend);
SENDS(Bsend, Ibsend);
SENDS(Ssend, Issend);
SENDS(Rsend, Irsend);

CHECKED(Recv, (void *buffer, MESSAGE, MPI_Status *status), (OF_MESSAGE, status), WITH_STATUS;
        struct receive *receive = look_ahead(receiving(caller, OF_MESSAGE), communicator, &peer, &tag),
        finish(receive, result, status));
CHECKED(Irecv, (void *buffer, MESSAGE, MPI_Request *request), (OF_MESSAGE, request),
        struct receive *receive = post(receiving(caller, OF_MESSAGE)), follow(receive, result, request));
CHECKED(Recv_init, (void *buffer, MESSAGE, MPI_Request *request), (OF_MESSAGE, request),
        struct side side = receiving(caller, OF_MESSAGE), keep(side, LASTING_RECEIVE, result, request));

CHECKED(Sendrecv,
        (const void *from, int from_count, MPI_Datatype from_type, int target, int from_tag, void *buffer, MESSAGE,
         MPI_Status *status),
        (from, from_count, from_type, target, from_tag, OF_MESSAGE, status), WITH_STATUS;
        announce(sending(caller, from, from_count, from_type, target, from_tag, communicator));
        struct receive *receive = post(receiving(caller, OF_MESSAGE)), finish(receive, result, status));
CHECKED(Sendrecv_replace,
        (void *buffer, int count, MPI_Datatype type, int target, int from_tag, int peer, int tag, MPI_Comm communicator,
         MPI_Status *status),
        (buffer, count, type, target, from_tag, peer, tag, communicator, status), WITH_STATUS;
        announce(sending(caller, buffer, count, type, target, from_tag, communicator));
        struct receive *receive = post(receiving(caller, OF_MESSAGE)), finish(receive, result, status));

// A matching probe takes the message's place in its channel. The type comes later.
static void matched(bool found, MPI_Comm communicator, const MPI_Message *message, const MPI_Status *status) {
    const struct context *context = found ? context_for_messages(communicator) : NULL;
    if (context != NULL && status->MPI_SOURCE != MPI_PROC_NULL) {
        struct channel_key key = {context->id, status->MPI_SOURCE, status->MPI_TAG};
        pending_add((struct pending){.handle = (uintptr_t)*message,
                                     .kind = PENDING_MESSAGE,
                                     .receive = receive_post(key, (struct caller){0}, (struct part){0})});
    }
}

static struct receive *claim(struct caller caller, const void *buffer, struct part part, const MPI_Message *message) {
    if (message == NULL || *message == MPI_MESSAGE_NO_PROC) {
        return NULL;
    }
    check_writes(caller, buffer, part);
    struct receive *receive = pending_take_message(*message);
    if (receive != NULL) {
        receive_set_type(receive, caller, part);
    }
    return receive;
}

CHECKED(Mprobe, (int source, int tag, MPI_Comm communicator, MPI_Message *message, MPI_Status *status),
        (source, tag, communicator, message, status), WITH_STATUS,
        matched(result == MPI_SUCCESS, communicator, message, status));
CHECKED(Improbe, (int source, int tag, MPI_Comm communicator, int *flag, MPI_Message *message, MPI_Status *status),
        (source, tag, communicator, flag, message, status), WITH_STATUS,
        matched(result == MPI_SUCCESS && *flag, communicator, message, status));
CHECKED(Mrecv, (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
        (buffer, count, type, message, status), WITH_STATUS;
        struct receive *receive = claim(caller, buffer, part_from(count, type), message),
        finish(receive, result, status));
CHECKED(Imrecv, (void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request),
        (buffer, count, type, message, request),
        struct receive *receive = claim(caller, buffer, part_from(count, type), message),
        follow(receive, result, request));
