#include "net/transport.h"

#include "base/job.h"
#include "base/units.h"
#include "os/threads.h"
#include "trace/counters.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>

enum { TAG = 1 };

struct send {
    MPI_Request request;
    struct buffer message;
};

static MPI_Comm world;
static struct buffer sends;

static struct node survey_node(void) {
    MPI_Comm neighbours;
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    struct node node;
    MPI_Comm_size(neighbours, &node.ranks);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    node.own_cores = CPU_COUNT(&cores);
    MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, neighbours);
    node.cores = CPU_COUNT(&cores);
    MPI_Comm_free(&neighbours);
    return node;
}

struct node transport_open(void) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    world = MPI_COMM_WORLD;
    MPI_Comm_rank(world, &job.rank);
    MPI_Comm_size(world, &job.ranks);
    if (provided < MPI_THREAD_SERIALIZED) {
        fail("this MPI does not support MPI_THREAD_SERIALIZED. Rebuild the program with one that does.");
    }
    if (job.ranks > MAX_RANKS) {
        fail("%d ranks are more than the %d that Outgrow supports. Use fewer ranks with more threads each.", job.ranks,
             MAX_RANKS);
    }
    return survey_node();
}

static bool finish(struct send *send) {
    int done = 0;
    MPI_Test(&send->request, &done, MPI_STATUS_IGNORE);
    if (done) {
        buffer_free(&send->message);
    }
    return done;
}

static void finish_sends(void) {
    struct send *all = BUFFER_ITEMS(&sends, struct send);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&sends, struct send); i++) {
        if (!finish(&all[i])) {
            all[kept++] = all[i];
        }
    }
    sends.size = kept * sizeof *all;
}

void transport_send(int to, struct buffer *message) {
    if (message->size > INT_MAX) {
        fail("%s would have to travel in one message, and the limit is 2 GiB. Is a reduction's array that large?",
             size_text(message->size).text);
    }
    counters.messages_sent++;
    counters.bytes_sent += message->size;
    struct send *send = buffer_extend(&sends, sizeof *send);
    send->message = *message;
    MPI_Isend(message->bytes, (int)message->size, MPI_BYTE, to, TAG, world, &send->request);
    *message = (struct buffer){0};
}

bool transport_sending(void) {
    finish_sends();
    return sends.size > 0;
}

bool transport_receive(struct buffer *message, int *from) {
    int arrived = 0;
    MPI_Message handle;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, TAG, world, &arrived, &handle, &status);
    if (arrived) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        *message = (struct buffer){0};
        *from = status.MPI_SOURCE;
        MPI_Mrecv(buffer_extend(message, (size_t)size), size, MPI_BYTE, &handle, MPI_STATUS_IGNORE);
    }
    finish_sends();
    return arrived;
}

void transport_broadcast(void *bytes, size_t size) { MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, world); }

void transport_gather(const void *own, void *all, size_t size_each) {
    MPI_Gather(own, (int)size_each, MPI_BYTE, all, (int)size_each, MPI_BYTE, 0, world);
}

size_t transport_minimum(size_t own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_MIN, world);
    return own;
}

void transport_drain(void) {
    MPI_Request everyone = MPI_REQUEST_NULL;
    struct patience patience = {0};
    for (int done = 0; !done; patience_pause(&patience)) {
        struct buffer message;
        int from = 0;
        while (transport_receive(&message, &from)) {
            buffer_free(&message);
        }
        if (everyone != MPI_REQUEST_NULL) {
            MPI_Test(&everyone, &done, MPI_STATUS_IGNORE);
        } else if (!transport_sending()) {
            MPI_Ibarrier(world, &everyone);
        }
    }
}

void transport_close(void) { MPI_Finalize(); }
