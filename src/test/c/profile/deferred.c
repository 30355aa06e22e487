// On two ranks: messages that are matched before they are received, and collectives that complete after they start.
#include <mpi.h>

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double values[100] = {rank + 1, rank + 1, rank + 1};
    if (rank == 0) {
        MPI_Send(values, 100, MPI_DOUBLE, 1, 7, MPI_COMM_WORLD);
        MPI_Send(values, 3, MPI_DOUBLE, 1, 8, MPI_COMM_WORLD);
    } else {
        MPI_Message message;
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(values, 100, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
        for (int found = 0; !found;) {
            MPI_Improbe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, MPI_STATUS_IGNORE);
        }
        MPI_Mrecv(values, 100, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    }

    MPI_Request requests[4];
    MPI_Ibarrier(MPI_COMM_WORLD, &requests[0]);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

    double sum = 0;
    MPI_Iallreduce(values, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
    for (int done = 0; !done;) {
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    }

    MPI_Ibcast(&values[10], 1, MPI_DOUBLE, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Ireduce(values, &values[20], 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Iallgather(values, 1, MPI_DOUBLE, &values[30], 1, MPI_DOUBLE, MPI_COMM_WORLD, &requests[2]);
    MPI_Ialltoall(values, 1, MPI_DOUBLE, &values[40], 1, MPI_DOUBLE, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    MPI_Finalize();
    return sum != 2 || values[31] != 1 || values[41] != 1;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
