// The calls that start and complete requests.
#include "pmpi/calls.h"
#include "pmpi/messages.h"

#include <stdlib.h>

// A call overwrites the requests that it completes, and may have been given no room for their statuses.
static PER_THREAD MPI_Request *handles;
static PER_THREAD MPI_Status *own_statuses;

// Returns where the statuses should go.
static MPI_Status *prepare(int count, const MPI_Request *requests, MPI_Status *statuses) {
    static PER_THREAD int room;
    if (count >= room) {
        room = 2 * (count + 1);
        free((void *)handles);
        free(own_statuses);
        handles = (MPI_Request *)calloc((size_t)room, sizeof(MPI_Request));
        own_statuses = calloc((size_t)room, sizeof *own_statuses);
        if (handles == NULL || own_statuses == NULL) {
            abort();
        }
    }
    for (int i = 0; i < count; i++) {
        handles[i] = requests[i];
    }
    return statuses == MPI_STATUSES_IGNORE ? own_statuses : statuses;
}

// Null `indices` stand for all. Returns whether there was none.
static bool complete(int count, const int *indices, const MPI_Status *statuses) {
    for (int i = 0; i < count; i++) {
        if (indices == NULL || indices[i] != MPI_UNDEFINED) {
            messages_complete(handles[indices == NULL ? i : indices[i]], &statuses[i]);
        }
    }
    return count == 0;
}

static void start(int count, const MPI_Request *requests) {
    for (int i = 0; i < count; i++) {
        messages_start(requests[i]);
    }
}

#define PREPARE(count) statuses = prepare(count, requests, statuses)

WRAP(Start, (MPI_Request * request), (request), , start(1, request));
WRAP(Startall, (int count, MPI_Request requests[]), (count, requests), , start(count, requests));
WRAP(Request_free, (MPI_Request * request), (request), messages_forget(*request), );

WRAP(Wait, (MPI_Request * requests, MPI_Status *statuses), (requests, statuses), PREPARE(1),
     complete(1, NULL, statuses));
WRAP(Waitall, (int count, MPI_Request requests[], MPI_Status *statuses), (count, requests, statuses), PREPARE(count),
     complete(count, NULL, statuses));
WRAP(Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *statuses), (count, requests, index, statuses),
     PREPARE(count), complete(1, index, statuses));
WRAP(Waitsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses),
     (count, requests, done, indices, statuses), PREPARE(count), complete(*done, indices, statuses));

WRAP(Test, (MPI_Request * requests, int *done, MPI_Status *statuses), (requests, done, statuses), PREPARE(1),
     fruitless = complete(*done != 0, NULL, statuses));
WRAP(Testall, (int count, MPI_Request requests[], int *done, MPI_Status *statuses), (count, requests, done, statuses),
     PREPARE(count), fruitless = complete(*done ? count : 0, NULL, statuses));
WRAP(Testany, (int count, MPI_Request requests[], int *index, int *done, MPI_Status *statuses),
     (count, requests, index, done, statuses), PREPARE(count), fruitless = complete(*done != 0, index, statuses));
WRAP(Testsome, (int count, MPI_Request requests[], int *done, int indices[], MPI_Status *statuses),
     (count, requests, done, indices, statuses), PREPARE(count), fruitless = complete(*done, indices, statuses));
