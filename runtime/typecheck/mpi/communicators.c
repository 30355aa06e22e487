#include "typecheck/mpi/communicators.h"

#include "base/hashing.h"
#include "typecheck/host.h"
#include "typecheck/mpi/calls.h"

#include <pthread.h>
#include <string.h>

static int context_key = MPI_KEYVAL_INVALID;
static bool compares_messages;

struct context *context_for_collectives(MPI_Comm communicator) {
    struct context *context = NULL;
    int found = 0;
    if (context_key != MPI_KEYVAL_INVALID && !communicator_is_null(communicator)) {
        PMPI_Comm_get_attr(communicator, context_key, (void *)&context, &found);
    }
    return found ? context : NULL;
}

struct context *context_for_messages(MPI_Comm communicator) {
    return compares_messages ? context_for_collectives(communicator) : NULL;
}

static size_t bytes_for(int peers) { return sizeof(struct context) + ((size_t)peers * sizeof(int)); }

// Its id is a hash of the members. Null if one of them is from another job.
static struct context *describe(MPI_Group group) {
    MPI_Group world = MPI_GROUP_NULL;
    int size = 0;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_size(group, &size);
    struct context *context = host_allocate(bytes_for(size));
    int *ranks = host_allocate(bytes_for(size));
    for (int i = 0; i < size; i++) {
        ranks[i] = i;
    }
    context->peers = size;
    PMPI_Group_translate_ranks(group, size, ranks, world, context->world_ranks);
    bool complete = true;
    for (int i = 0; i < size; i++) {
        context->id = hash_word(context->id, (uint64_t)context->world_ranks[i]);
        complete &= context->world_ranks[i] != MPI_UNDEFINED;
    }
    host_free(ranks);
    PMPI_Group_free(&world);
    PMPI_Group_free(&group);
    if (!complete) {
        host_free(context);
    }
    return complete ? context : NULL;
}

static struct context *members_of(MPI_Comm communicator) {
    MPI_Group group = MPI_GROUP_NULL;
    int is_inter = 0;
    PMPI_Comm_group(communicator, &group);
    PMPI_Comm_test_inter(communicator, &is_inter);
    struct context *local = describe(group);
    if (!is_inter || local == NULL) {
        return local;
    }
    PMPI_Comm_remote_group(communicator, &group);
    struct context *remote = describe(group);
    if (remote != NULL) {
        remote->id += local->id;
    }
    host_free(local);
    return remote;
}

// How often these members have made a communicator without the rest of its parent.
static uint64_t meetings_of(uint64_t members) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct meeting {
        struct meeting *next;
        uint64_t members, count;
    } *meetings;
    pthread_mutex_lock(&lock);
    struct meeting *found = meetings;
    while (found != NULL && found->members != members) {
        found = found->next;
    }
    if (found == NULL) {
        found = host_allocate(sizeof *found);
        *found = (struct meeting){meetings, members, 0};
        meetings = found;
    }
    uint64_t count = ++found->count;
    pthread_mutex_unlock(&lock);
    return count;
}

static void name(MPI_Comm communicator, uint64_t origin, bool counts_meetings) {
    struct context *context = communicator == MPI_COMM_NULL ? NULL : members_of(communicator);
    if (context != NULL) {
        context->id = hash_word(context->id, origin);
        context->id = counts_meetings ? hash_word(context->id, meetings_of(context->id)) : context->id;
        PMPI_Comm_rank(communicator, &context->rank);
        PMPI_Comm_set_attr(communicator, context_key, context);
    }
}

static void name_child(int result, MPI_Comm parent, const MPI_Comm *child) {
    struct context *context = result == MPI_SUCCESS ? context_for_collectives(parent) : NULL;
    if (context != NULL) {
        name(*child, hash_word(context->id, ++context->children), false);
    }
}

static void name_meeting(int result, int tag, const MPI_Comm *made) {
    if (result == MPI_SUCCESS && context_key != MPI_KEYVAL_INVALID) {
        name(*made, (uint64_t)tag, true);
    }
}

// MPI calls it for MPI_Comm_dup and its kin.
static int duplicate(MPI_Comm old, int key, void *unused, void *value, void *copy, int *copied) {
    (void)old, (void)key, (void)unused;
    struct context *parent = value;
    struct context *child = memcpy(host_allocate(bytes_for(parent->peers)), parent, bytes_for(parent->peers));
    child->id = hash_word(~parent->id, ++parent->duplicates);
    child->children = child->duplicates = child->collectives = 0;
    *(struct context **)copy = child;
    *copied = 1;
    return MPI_SUCCESS;
}

static int forget(MPI_Comm communicator, int key, void *context, void *unused) {
    (void)communicator, (void)key, (void)unused;
    host_free(context);
    return MPI_SUCCESS;
}

void communicators_start(bool with_messages) {
    compares_messages = with_messages;
    PMPI_Comm_create_keyval(duplicate, forget, &context_key, NULL);
    name(MPI_COMM_WORLD, 0, false);
    name(MPI_COMM_SELF, 1, false);
}

#define CHILD(name, parameters, arguments) CHECKED(name, parameters, arguments, , name_child(result, parent, made))

CHILD(Comm_create, (MPI_Comm parent, MPI_Group group, MPI_Comm *made), (parent, group, made));
CHILD(Comm_split, (MPI_Comm parent, int colour, int key, MPI_Comm *made), (parent, colour, key, made));
CHILD(Comm_split_type, (MPI_Comm parent, int type, int key, MPI_Info info, MPI_Comm *made),
      (parent, type, key, info, made));
CHILD(Cart_create, (MPI_Comm parent, int rank, const int sizes[], const int periods[], int reorder, MPI_Comm *made),
      (parent, rank, sizes, periods, reorder, made));
CHILD(Cart_sub, (MPI_Comm parent, const int kept[], MPI_Comm *made), (parent, kept, made));
CHILD(Graph_create, (MPI_Comm parent, int nodes, const int index[], const int edges[], int reorder, MPI_Comm *made),
      (parent, nodes, index, edges, reorder, made));
CHILD(Dist_graph_create,
      (MPI_Comm parent, int count, const int nodes[], const int degrees[], const int targets[], const int weights[],
       MPI_Info info, int reorder, MPI_Comm *made),
      (parent, count, nodes, degrees, targets, weights, info, reorder, made));
CHILD(Dist_graph_create_adjacent,
      (MPI_Comm parent, int in, const int sources[], const int in_weights[], int out, const int targets[],
       const int out_weights[], MPI_Info info, int reorder, MPI_Comm *made),
      (parent, in, sources, in_weights, out, targets, out_weights, info, reorder, made));
CHILD(Intercomm_merge, (MPI_Comm parent, int high, MPI_Comm *made), (parent, high, made));

CHECKED(Comm_create_group, (MPI_Comm parent, MPI_Group group, int tag, MPI_Comm *made), (parent, group, tag, made), ,
        name_meeting(result, tag, made));
// Only the leaders need agree on the tag.
CHECKED(Intercomm_create, (MPI_Comm local, int leader, MPI_Comm bridge, int remote, int tag, MPI_Comm *made),
        (local, leader, bridge, remote, tag, made), , name_meeting(result, -1, made));
