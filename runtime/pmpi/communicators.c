#include "pmpi/communicators.h"

#include "base/hashing.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int key;
static MPI_Group world;

static void prepare(void) {
    PMPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
}

// Frees the group.
static struct communicator *describe(MPI_Group group) {
    int size = 0;
    PMPI_Group_size(group, &size);
    struct communicator *result = malloc(sizeof *result + ((size_t)size * sizeof(int)));
    if (result == NULL) {
        abort();
    }
    *result = (struct communicator){.members = size, .peers = size};
    for (int rank = 0; rank < size; rank++) {
        PMPI_Group_translate_ranks(group, 1, &rank, world, &result->world_ranks[rank]);
        result->id = hash_word(result->id, (uint64_t)result->world_ranks[rank]);
    }
    PMPI_Group_free(&group);
    return result;
}

const struct communicator *communicator_of(MPI_Comm handle) {
    pthread_once(&once, prepare);
    struct communicator *result = NULL;
    int found = 0;
    PMPI_Comm_get_attr(handle, key, (void *)&result, &found);
    if (found) {
        return result;
    }
    MPI_Group group;
    PMPI_Comm_group(handle, &group);
    result = describe(group);
    int between_groups = 0;
    PMPI_Comm_test_inter(handle, &between_groups);
    if (between_groups) {
        struct communicator *local = result;
        PMPI_Comm_remote_group(handle, &group);
        result = describe(group);
        result->id += local->id;
        result->members += local->members;
        free(local);
    }
    PMPI_Comm_set_attr(handle, key, result);
    return result;
}
