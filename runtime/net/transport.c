#include "net/transport.h"

#include "base/job.h"
#include "base/units.h"
#include "os/layout.h"
#include "os/threads.h"
#include "trace/counters.h"
#include "trace/recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

// A receive is always posted for a message of up to POSTED_BYTES, which is quicker than probing. A longer one is
// announced by its size alone.
#define POSTED_BYTES (64 * KIB)
enum { TAG_MESSAGE, TAG_ANNOUNCEMENT, TAG_LONG_MESSAGE, TAG_CARGO };
enum { MOST_CPUS = 8192 }; // Linux's limit

struct send {
    MPI_Request request;
    struct buffer message;
    bool *under_way; // of cargo
};

// Messages and announcements go through `world`. What follows them goes through `bulk`, past the posted receive.
static MPI_Comm world, bulk;
static struct buffer sends;
static MPI_Request posted = MPI_REQUEST_NULL;
static struct buffer inbox;
static MPI_Request maximum;
static bool is_starting;
static void *mpi_library; // as its exit handlers name it

static struct node survey_node(void) {
    MPI_Comm neighbours;
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    struct node node;
    MPI_Comm_size(neighbours, &node.ranks);
    cpu_set_t cores[MOST_CPUS / CPU_SETSIZE] = {0};
    sched_getaffinity(0, sizeof cores, cores);
    node.own_cores = CPU_COUNT_S(sizeof cores, cores);
    MPI_Allreduce(MPI_IN_PLACE, cores, sizeof cores, MPI_BYTE, MPI_BOR, neighbours);
    node.cores = CPU_COUNT_S(sizeof cores, cores);
    MPI_Comm_free(&neighbours);
    return node;
}

// Settings that hold unless the user has chosen otherwise.
static const struct {
    const char *name, *value;
} defaults[] = {
// Above 4 KiB, Open MPI's shared memory takes a handshake and a system call, which triples the time for a halo.
#if defined OMPI_MAJOR_VERSION && OMPI_MAJOR_VERSION >= 5
    {"OMPI_MCA_btl_sm_eager_limit", "32768"},
#else
    {"OMPI_MCA_btl_vader_eager_limit", "32768"},
#endif
    // PMIx's other store must be mapped at an address that the launcher picks, which may be one of the shared ones.
    {"PMIX_MCA_gds", "hash"}};

// The program sees the environment as the user left it.
static int start_mpi(void) {
    bool added[COUNT_OF(defaults)];
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        added[i] = getenv(defaults[i].name) == NULL && setenv(defaults[i].name, defaults[i].value, true) == 0;
    }
    int provided = 0;
    is_starting = true;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    is_starting = false;
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        if (added[i]) {
            unsetenv(defaults[i].name);
        }
    }
    return provided;
}

// Started by another MPI's launcher, each process takes itself for the whole job, and all write the same files.
static void refuse_foreign_launcher(void) {
    // The innermost launcher comes first.
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *started = getenv(sizes[i]);
        if (started != NULL && strtol(started, NULL, 10) > 1) {
            fail("%s processes were started, but this program's MPI sees only one. Use the mpirun of the MPI that it "
                 "was linked with, or give srun the right --mpi=. If separate runs are meant, unset %s.",
                 started, sizes[i]);
        }
        if (started != NULL) {
            return;
        }
    }
}

struct node transport_open(void) {
    int provided = start_mpi();
    world = MPI_COMM_WORLD;
    MPI_Comm_dup(world, &bulk);
    MPI_Comm_rank(world, &job.rank);
    MPI_Comm_size(world, &job.ranks);
    if (provided < MPI_THREAD_SERIALIZED) {
        fail("this MPI does not support MPI_THREAD_SERIALIZED. Rebuild the program with one that does.");
    }
    if (job.ranks == 1) {
        refuse_foreign_launcher();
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
    if (done && send->under_way != NULL) {
        *send->under_way = false;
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

static int as_count(size_t size) {
    if (size > INT_MAX) {
        fail("%s would have to travel in one message, and the limit is 2 GiB. Is a reduction's array that large?",
             size_text(size).text);
    }
    return (int)size;
}

static struct send *start_send(int to, const void *bytes, size_t size, int tag) {
    counters.bytes_sent += size;
    TRACE(recorder_count_message(to, 0, size));
    struct send *send = buffer_extend(&sends, sizeof *send);
    *send = (struct send){0};
    MPI_Isend(bytes, as_count(size), MPI_BYTE, to, tag, tag >= TAG_LONG_MESSAGE ? bulk : world, &send->request);
    return send;
}

static void send_buffer(int to, struct buffer *message, int tag) {
    start_send(to, message->bytes, message->size, tag)->message = *message;
    *message = (struct buffer){0};
}

void transport_send(int to, struct buffer *message) {
    counters.messages_sent++;
    TRACE(recorder_count_message(to, 1, 0));
    if (message->size <= POSTED_BYTES) {
        send_buffer(to, message, TAG_MESSAGE);
        return;
    }
    finish_sends(); // or a rank that always finds the next request waiting would keep all its replies
    struct buffer announcement = {0};
    BUFFER_PUSH(&announcement, size_t, message->size);
    send_buffer(to, &announcement, TAG_ANNOUNCEMENT);
    send_buffer(to, message, TAG_LONG_MESSAGE);
}

void transport_send_cargo(int to, const void *bytes, size_t size, bool *under_way) {
    *under_way = true;
    start_send(to, bytes, size, TAG_CARGO)->under_way = under_way;
}

void transport_receive_cargo(int from, void *bytes, size_t size) {
    MPI_Recv(bytes, (int)size, MPI_BYTE, from, TAG_CARGO, bulk, MPI_STATUS_IGNORE);
}

bool transport_sending(void) {
    finish_sends();
    return sends.size > 0;
}

bool transport_receive(struct buffer *message, int *from) {
    if (posted == MPI_REQUEST_NULL) {
        MPI_Irecv(buffer_reserve(&inbox, POSTED_BYTES), POSTED_BYTES, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, world,
                  &posted);
    }
    int arrived = 0;
    MPI_Status status;
    MPI_Test(&posted, &arrived, &status);
    if (!arrived) {
        finish_sends();
        return false;
    }
    *from = status.MPI_SOURCE;
    if (status.MPI_TAG == TAG_ANNOUNCEMENT) {
        size_t size = *BUFFER_ITEMS(&inbox, size_t);
        *message = (struct buffer){0};
        MPI_Recv(buffer_extend(message, size), (int)size, MPI_BYTE, *from, TAG_LONG_MESSAGE, bulk, MPI_STATUS_IGNORE);
        return true;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    *message = inbox;
    message->size = (size_t)size;
    inbox = (struct buffer){0};
    return true;
}

void transport_broadcast(void *bytes, size_t size) { MPI_Bcast(bytes, as_count(size), MPI_BYTE, 0, world); }

void transport_gather(const void *own, void *all, size_t size_each) {
    MPI_Gather(own, as_count(size_each), MPI_BYTE, all, as_count(size_each), MPI_BYTE, 0, world);
}

void transport_gather_everywhere(const void *own, void *all, size_t size_each) {
    MPI_Allgather(own, as_count(size_each), MPI_BYTE, all, as_count(size_each), MPI_BYTE, world);
}

size_t transport_minimum(size_t own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_MIN, world);
    return own;
}

void transport_begin_maximum(int64_t *values, size_t count) {
    MPI_Iallreduce(MPI_IN_PLACE, values, as_count(count), MPI_INT64_T, MPI_MAX, bulk, &maximum);
}

bool transport_has_maximum(void) {
    int done = 0;
    MPI_Test(&maximum, &done, MPI_STATUS_IGNORE);
    return done;
}

// Open MPI reads its settings for files when it opens the first. Its usual collective writes pass a node's data
// through one rank, and the asynchronous ones hang if they fail. Shared file pointers are never used, and the usual
// kind overflows a buffer if the path has 245 bytes. The program's threads may be reading the environment, so it is
// swapped rather than changed.
int transport_open_file(void *nc_open_par, const char *path, int mode, int *id) {
    char **usual = environ;
    static struct buffer extended;
    extended.size = 0;
    for (char **entry = usual; entry != NULL && *entry != NULL; entry++) {
        BUFFER_PUSH(&extended, char *, *entry);
    }
    BUFFER_PUSH(&extended, char *, "OMPI_MCA_fcoll=individual");
    BUFFER_PUSH(&extended, char *, "OMPI_MCA_fcoll_vulcan_async_io=2");
    BUFFER_PUSH(&extended, char *, "OMPI_MCA_sharedfp=sm");
    BUFFER_PUSH(&extended, char *, NULL);
    environ = BUFFER_ITEMS(&extended, char *);
    int status =
        ((int (*)(const char *, int, MPI_Comm, MPI_Info, int *))nc_open_par)(path, mode, bulk, MPI_INFO_NULL, id);
    environ = usual;
    return status;
}

static void discard_arrivals(void) {
    struct buffer message = {0};
    int from = 0;
    while (transport_receive(&message, &from)) {
        buffer_free(&message);
    }
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG_CARGO, bulk, &arrived, &status);
    if (arrived) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        transport_receive_cargo(status.MPI_SOURCE, buffer_reserve(&message, (size_t)size), (size_t)size);
        buffer_free(&message);
    }
}

void transport_drain(void) {
    MPI_Request everyone = MPI_REQUEST_NULL;
    struct patience patience = {0};
    for (int done = 0; !done; patience_pause(&patience)) {
        discard_arrivals();
        if (everyone != MPI_REQUEST_NULL) {
            MPI_Test(&everyone, &done, MPI_STATUS_IGNORE);
        } else if (!transport_sending()) {
            MPI_Ibarrier(world, &everyone);
        }
    }
    MPI_Cancel(&posted);
    MPI_Wait(&posted, MPI_STATUS_IGNORE);
}

void transport_note_exit_handler(void *library) {
    if (is_starting &&
        range_holds(layout_file_around((uintptr_t)dlsym(RTLD_DEFAULT, "PMPI_Finalize")), (uintptr_t)library)) {
        mpi_library = library;
    }
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): runs one library's exit handlers
void __cxa_finalize(void *library);

// Most ranks end without exit handlers, but MPICH takes leave of its launcher in one. If that is missed, the launcher
// kills the other ranks, and reports success for them.
void transport_close(void) {
    MPI_Finalize();
    if (mpi_library != NULL) {
        __cxa_finalize(mpi_library);
    }
}
