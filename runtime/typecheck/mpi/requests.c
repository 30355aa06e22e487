#include "typecheck/mpi/requests.h"

#include "base/hashing.h"
#include "typecheck/host.h"
#include "typecheck/mpi/calls.h"

#include <pthread.h>

enum { BUCKETS = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pending *buckets[BUCKETS];

static struct pending **bucket_of(uintptr_t handle) { return &buckets[hash_word(0, handle) % BUCKETS]; }

// MPI may reuse a handle before another thread has removed its entry, so the newest comes first.
void pending_add(struct pending pending) {
    struct pending *added = host_allocate(sizeof *added);
    *added = pending;
    if (pending.part.shape != NULL) {
        shape_retain(pending.part.shape);
    }
    pthread_mutex_lock(&lock);
    added->next = *bucket_of(pending.handle);
    *bucket_of(pending.handle) = added;
    pthread_mutex_unlock(&lock);
}

static struct pending *find(uintptr_t handle, bool is_message) {
    pthread_mutex_lock(&lock);
    struct pending *found = *bucket_of(handle);
    while (found != NULL && (found->handle != handle || (found->kind == PENDING_MESSAGE) != is_message)) {
        found = found->next;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void drop(struct pending *pending) {
    pthread_mutex_lock(&lock);
    struct pending **link = bucket_of(pending->handle);
    while (*link != pending) {
        link = &(*link)->next;
    }
    *link = pending->next;
    pthread_mutex_unlock(&lock);
    shape_release(pending->part.shape);
    host_free(pending);
}

struct receive *pending_take_message(MPI_Message message) {
    struct pending *pending = find((uintptr_t)message, true);
    struct receive *receive = pending == NULL ? NULL : pending->receive;
    if (pending != NULL) {
        drop(pending);
    }
    return receive;
}

static void start(int count, const MPI_Request *requests) {
    for (int i = 0; requests != NULL && i < count; i++) {
        struct pending *pending = find((uintptr_t)requests[i], false);
        if (pending != NULL && pending->kind == LASTING_SEND) {
            struct note note = note_of(pending->key, pending->part, pending->caller.site);
            channels_announce(&note, pending->world_rank);
        } else if (pending != NULL && pending->receive == NULL) {
            pending->receive = receive_post(pending->key, pending->caller, pending->part);
        }
    }
}

CHECKED(Start, (MPI_Request * request), (request), start(1, request), );
CHECKED(Startall, (int count, MPI_Request requests[]), (count, requests), start(count, requests), );

// Without a status, its outcome is unknown.
static void complete(struct pending *pending, const MPI_Status *status) {
    if (pending == NULL) {
        return;
    }
    if (pending->receive != NULL) {
        status == NULL ? receive_abandon(pending->receive) : receive_finish(pending->receive, status);
        pending->receive = NULL;
    }
    if (pending->kind == PENDING_RECEIVE || status == NULL) {
        drop(pending);
    }
}

// A receive that is cancelled and then freed may or may not have had a message, so it is asked first.
static void forget(const MPI_Request *request) {
    struct pending *pending = request == NULL ? NULL : find((uintptr_t)*request, false);
    MPI_Status status;
    int done = 0;
    if (pending != NULL && pending->receive != NULL &&
        PMPI_Request_get_status(*request, &done, &status) == MPI_SUCCESS && done) {
        receive_finish(pending->receive, &status);
        pending->receive = NULL;
    }
    complete(pending, NULL);
}

CHECKED(Request_free, (MPI_Request * request), (request), forget(request), );

// The entries of one call's requests, found before MPI overwrites their handles.
struct watch {
    int count;
    struct pending **entries; // null if none is ours
    MPI_Status *own_statuses;
};

static struct watch watch(int count, const MPI_Request *requests, MPI_Status **statuses, bool ignored) {
    struct watch all = {count, NULL, NULL};
    for (int i = 0; requests != NULL && i < count; i++) {
        struct pending *pending = find((uintptr_t)requests[i], false);
        if (pending != NULL && pending->receive != NULL) {
            all.entries = all.entries != NULL ? all.entries
                                              : (struct pending **)host_allocate((size_t)count * sizeof *all.entries);
            all.entries[i] = pending;
        }
    }
    if (all.entries != NULL && ignored) {
        *statuses = all.own_statuses = host_allocate((size_t)count * sizeof **statuses);
    }
    return all;
}

// `done` statuses belong to the requests with these `indices`, or to the first ones. After an error, all are given up.
static void unwatch(struct watch all, int result, int done, const int *indices, const MPI_Status *statuses) {
    if (all.entries == NULL) {
        return;
    }
    bool failed = result != MPI_SUCCESS;
    for (int i = 0; i < (failed ? all.count : done); i++) {
        int index = indices == NULL || failed ? i : indices[i];
        complete(index == MPI_UNDEFINED ? NULL : all.entries[index], failed ? NULL : &statuses[i]);
    }
    host_free((void *)all.entries);
    host_free(all.own_statuses);
}

#define ONE_STATUS(count, requests) struct watch all = watch(count, requests, &status, status == MPI_STATUS_IGNORE)
#define STATUSES struct watch all = watch(count, requests, &statuses, statuses == MPI_STATUSES_IGNORE)
#define IF_FLAG(number) (result == MPI_SUCCESS && *flag ? (number) : 0)
#define DEFINED(number) (result == MPI_SUCCESS && (number) != MPI_UNDEFINED ? (number) : 0)

CHECKED(Wait, (MPI_Request * request, MPI_Status *status), (request, status), ONE_STATUS(1, request),
        unwatch(all, result, 1, NULL, status));
CHECKED(Test, (MPI_Request * request, int *flag, MPI_Status *status), (request, flag, status), ONE_STATUS(1, request),
        unwatch(all, result, IF_FLAG(1), NULL, status));
CHECKED(Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status), (count, requests, index, status),
        ONE_STATUS(count, requests), unwatch(all, result, 1, index, status));
CHECKED(Testany, (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status),
        (count, requests, index, flag, status), ONE_STATUS(count, requests),
        unwatch(all, result, IF_FLAG(1), index, status));
CHECKED(Waitall, (int count, MPI_Request requests[], MPI_Status *statuses), (count, requests, statuses), STATUSES,
        unwatch(all, result, count, NULL, statuses));
CHECKED(Testall, (int count, MPI_Request requests[], int *flag, MPI_Status statuses[]),
        (count, requests, flag, statuses), STATUSES, unwatch(all, result, IF_FLAG(count), NULL, statuses));
CHECKED(Waitsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status statuses[]),
        (count, requests, done, indices, statuses), STATUSES, unwatch(all, result, DEFINED(*done), indices, statuses));
CHECKED(Testsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status statuses[]),
        (count, requests, done, indices, statuses), STATUSES, unwatch(all, result, DEFINED(*done), indices, statuses));
