#include "pmpi/messages.h"

#include "pmpi/calls.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKETS = 4093 };

struct entry {
    struct entry *next;
    MPI_Request request;
    struct transfer transfer;
};

static struct entry *buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int world_rank(const struct transfer *transfer) {
    bool real = transfer->peer >= 0 && transfer->peer < transfer->communicator->peers;
    return real ? transfer->communicator->world_ranks[transfer->peer] : -1;
}

static void note(const struct transfer *transfer, enum record_kind kind) {
    call_note((struct record){0, transfer->communicator->id, (uintptr_t)transfer->buffer, transfer->bytes,
                              (uint32_t)transfer->tag, (uint16_t)world_rank(transfer), 0, (uint8_t)kind});
}

void messages_note_send(struct transfer transfer) {
    if (world_rank(&transfer) >= 0) {
        recorder_count_message(world_rank(&transfer), 1, transfer.bytes);
        trace_header->data_bytes += transfer.bytes;
        note(&transfer, RECORD_SEND);
    }
}

void messages_note_receive(struct transfer transfer, const MPI_Status *status) {
    int cancelled = 0;
    PMPI_Test_cancelled(status, &cancelled);
    transfer.peer = status->MPI_SOURCE;
    transfer.tag = status->MPI_TAG;
    if (!cancelled && world_rank(&transfer) >= 0) {
        MPI_Count bytes = 0;
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
        transfer.bytes = bytes > 0 ? (uint64_t)bytes : 0;
        note(&transfer, RECORD_RECEIVE);
    }
}

static struct entry **link_to(MPI_Request request) {
    struct entry **link = &buckets[(uintptr_t)request % BUCKETS];
    while (*link != NULL && (*link)->request != request) {
        link = &(*link)->next;
    }
    return link;
}

// An unknown request has no communicator.
static struct transfer take(MPI_Request request, bool even_persistent) {
    pthread_mutex_lock(&lock);
    struct entry **link = link_to(request);
    struct entry *entry = *link;
    struct transfer transfer = entry == NULL ? (struct transfer){0} : entry->transfer;
    if (entry != NULL && (even_persistent || !transfer.persistent)) {
        *link = entry->next;
        free(entry);
    }
    pthread_mutex_unlock(&lock);
    return transfer;
}

void messages_forget(MPI_Request request) { take(request, true); }

void messages_remember(MPI_Request request, struct transfer transfer) {
    messages_forget(request);
    struct entry *entry = malloc(sizeof *entry);
    if (entry != NULL) {
        *entry = (struct entry){NULL, request, transfer};
        pthread_mutex_lock(&lock);
        *link_to(request) = entry;
        pthread_mutex_unlock(&lock);
    }
}

void messages_start(MPI_Request request) {
    struct transfer transfer = take(request, false);
    if (transfer.sends) {
        messages_note_send(transfer);
    }
}

void messages_complete(MPI_Request request, const MPI_Status *status) {
    struct transfer transfer = take(request, false);
    if (transfer.collective) { // its id differs from that of the blocking calls, whose order it need not keep
        call_note((struct record){0, ~transfer.communicator->id, .count = (uint32_t)transfer.communicator->members,
                                  .kind = RECORD_COLLECTIVE});
    } else if (transfer.communicator != NULL && !transfer.sends) {
        messages_note_receive(transfer, status);
    }
}
