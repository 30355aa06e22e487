// Passes five messages round a ring of three ranks, each in another way, and then works in turns.
#include <mpi.h>
#include <stdlib.h>

enum { BYTES = 4096 };

static void work(void) {
    for (double start = MPI_Wtime(); MPI_Wtime() - start < 0.1;) {
    }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int next = (rank + 1) % 3;
    int before = (rank + 2) % 3;
    char *outgoing = calloc(BYTES, 1);
    char *incoming = calloc(BYTES, 1);
    MPI_Request requests[2];
    MPI_Sendrecv(outgoing, BYTES, MPI_BYTE, next, 0, incoming, BYTES, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Recv_init(incoming, BYTES / 8, MPI_DOUBLE, before, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(outgoing, BYTES / 8, MPI_DOUBLE, next, 1, MPI_COMM_WORLD, &requests[1]);
    for (int round = 0; round < 2; round++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Irecv(incoming, BYTES, MPI_BYTE, before, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Issend(outgoing, BYTES, MPI_BYTE, next, 2, MPI_COMM_WORLD, &requests[1]);
    for (int round = 0, index = 0; round < 3; round++) {
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    }
    MPI_Send(outgoing, BYTES, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);

    MPI_Irecv(incoming, BYTES, MPI_BYTE, before, 3, MPI_COMM_WORLD, &requests[0]);
    for (int done = rank == 0; !done;) {
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    }
    work();
    MPI_Send(outgoing, BYTES, MPI_BYTE, next, 3, MPI_COMM_WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, -rank, &reversed);
    if (rank == 2) {
        MPI_Send(incoming, 8, MPI_BYTE, 1, 0, reversed);
    } else if (rank == 1) {
        MPI_Recv(incoming, 8, MPI_BYTE, 0, 0, reversed, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(MPI_IN_PLACE, &next, 1, MPI_INT, MPI_SUM, reversed);
    MPI_Comm_free(&reversed);
    free(outgoing);
    free(incoming);
    MPI_Finalize();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
