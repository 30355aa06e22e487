// For three ranks. A comment marks each line that must get a finding.
#include <mpi.h>
#include <stddef.h>

enum { RANKS = 3 };

static int rank;
static int ints[16];
static float floats[16];
static double doubles[16];

static void in_order(MPI_Comm all) {
    if (rank == 0) {
        MPI_Send(ints, 2, MPI_INT, 1, 0, all);
        MPI_Send(ints, 2, MPI_INT, 1, 0, all);
        MPI_Send(doubles, 16, MPI_BYTE, 1, 0, all);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, all);
        MPI_Send(ints, 2, MPI_INT, 1, 0, all);
        MPI_Send(ints, 99, MPI_DOUBLE, MPI_PROC_NULL, 0, all);
    } else if (rank == 1) {
        MPI_Recv(ints, 16, MPI_INT, 0, 0, all, MPI_STATUS_IGNORE);
        MPI_Recv(floats, 2, MPI_FLOAT, 0, 0, all, MPI_STATUS_IGNORE); // signature: gives 2 x MPI_INT at
        MPI_Recv(doubles, 2, MPI_DOUBLE, 0, 0, all, MPI_STATUS_IGNORE);
        MPI_Recv(floats, 2, MPI_FLOAT, 0, 0, all, MPI_STATUS_IGNORE);
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Mprobe(0, 0, all, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(doubles, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE); // signature: expects 1 x MPI_DOUBLE
    }
}

// All have the same length, so only the order tells which message is whose.
static void out_of_order(MPI_Comm all) {
    MPI_Comm twin = MPI_COMM_NULL;
    MPI_Comm_dup(all, &twin);
    MPI_Request requests[5];
    if (rank == 0) {
        MPI_Isend(floats, 2, MPI_FLOAT, 1, 7, twin, &requests[0]);
        MPI_Send(ints, 2, MPI_INT, 1, 7, all);
        MPI_Send(floats, 2, MPI_FLOAT, 1, 7, all);
        MPI_Send(doubles, 1, MPI_DOUBLE, 1, 7, all);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Irecv(doubles + 8, 1, MPI_DOUBLE, 0, 8, all, &requests[4]);
        MPI_Cancel(&requests[4]);
        MPI_Irecv(ints, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, all, &requests[0]);
        MPI_Irecv(floats, 2, MPI_FLOAT, 0, 7, all, &requests[1]);
        MPI_Irecv(doubles, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 7, all, &requests[2]);
        MPI_Irecv(ints + 8, 2, MPI_INT, 0, 7, twin, &requests[3]); // signature: gives 2 x MPI_FLOAT
        for (int i = 4; i >= 0; i--) {
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        }
    }
    MPI_Comm_free(&twin);
}

// Each header is followed by its own sender's data.
static void serving(MPI_Comm all) {
    for (int round = 0; round < 40; round++) {
        MPI_Status status;
        if (rank == 0) {
            MPI_Recv(ints, 2, MPI_INT, MPI_ANY_SOURCE, 3, all, &status);
            MPI_Recv(doubles, 1, MPI_DOUBLE, status.MPI_SOURCE, 3, all, MPI_STATUS_IGNORE);
        } else if (round % 2 == 0) {
            MPI_Send(ints, 2, MPI_INT, 0, 3, all);
            MPI_Send(doubles, 1, MPI_DOUBLE, 0, 3, all);
        }
    }
}

static void persistent(MPI_Comm all) {
    MPI_Request requests[2];
    MPI_Send_init(ints, 4, MPI_INT, (rank + 1) % RANKS, 9, all, &requests[0]);
    MPI_Recv_init(floats, 4, MPI_FLOAT, (rank + 2) % RANKS, 9, all, &requests[1]); // signature: expects 4 x MPI_FLOAT
    for (int step = 0; step < 50; step++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void collective(MPI_Comm all) {
    MPI_Allreduce(MPI_IN_PLACE, doubles, 16, MPI_DOUBLE, MPI_SUM, all);
    MPI_Reduce(ints, rank == 1 ? ints + 8 : NULL, 8, MPI_INT, MPI_SUM, 1, all);
    MPI_Gather(ints, 1, MPI_INT, rank == 0 ? (void *)(ints + 8) : floats, 1, MPI_INT, 0, all);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, doubles, 2, MPI_DOUBLE, all);
    MPI_Exscan(ints, rank == 0 ? (void *)floats : ints + 8, 1, MPI_INT, MPI_SUM, all);
    void *own = rank == 2 ? (void *)floats : ints;
    MPI_Datatype type = rank == 2 ? MPI_FLOAT : MPI_INT;
    MPI_Bcast(own, 4, type, 0, all);                            // signature: MPI_Bcast expects
    MPI_Scatter(ints + 8, 1, MPI_INT, own, 1, type, 0, all);    // signature: expects 1 x MPI_FLOAT
    MPI_Alltoall(ints + 14, 1, MPI_INT, ints, 1, MPI_INT, all); // extent: 4 bytes past the end of `ints`
    int counts[RANKS] = {1, 1, 1};
    int places[RANKS] = {0, 2, 4};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Igatherv(own, 1, type, ints + 8, counts, places, MPI_INT, 0, all, &request); // signature: rank 2
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Comm ring = MPI_COMM_NULL;
    MPI_Cart_create(all, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(ints, 1, MPI_INT, ints + 8, 1, MPI_INT, ring);
    MPI_Neighbor_allgather(ints, 1, MPI_INT, floats, 1, MPI_FLOAT, ring); // signature: gives 1 x MPI_INT
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm between = MPI_COMM_NULL;
    MPI_Comm_split(all, rank == 2, 0, &half);
    MPI_Intercomm_create(half, 0, all, rank == 2 ? 0 : 2, 5, &between);
    MPI_Bcast(own, 1, type, rank == 2 ? MPI_ROOT : 0, between); // signature: gives 1 x MPI_FLOAT
}

static void one_sided(MPI_Comm all) {
    double *exposed = NULL;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(8 * sizeof *exposed, sizeof *exposed, MPI_INFO_NULL, all, (void *)&exposed, &window);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, window);
    if (rank == 1) {
        MPI_Put(doubles, 2, MPI_DOUBLE, 0, 6, 2, MPI_DOUBLE, window);
        MPI_Get(floats, 2, MPI_FLOAT, 0, 0, 2, MPI_FLOAT, window);        // type: the target's `exposed[0]` is double
        MPI_Get(doubles + 4, 2, MPI_DOUBLE, 2, 7, 2, MPI_DOUBLE, window); // extent: 8 bytes past the end
        MPI_Put(ints, 2, MPI_INT, 0, 2, 1, MPI_DOUBLE, window);           // signature: moves 2 x MPI_INT into
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm reversed = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Comm_rank(reversed, &rank);
    in_order(reversed);
    out_of_order(reversed);
    serving(reversed);
    persistent(reversed);
    collective(reversed);
    one_sided(reversed);
    MPI_Finalize();
}
