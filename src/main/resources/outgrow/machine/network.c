// Times MPI and plain TCP between ranks 0 and 1, and collectives over all: network SECONDS SAMPLES HOST [CORE...].
// HOST is rank 0's, or "-" if all are on one; each rank then takes one of the cores.
// Each line is "figure", a name, a size, and the seconds that one operation took in each sample.
#include <arpa/inet.h>
#include <errno.h>
#include <mpi.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SMALLEST = 8, LARGEST = 4 << 20, WINDOW = 16, PATIENCE_SECONDS = 5, FIRST_CORE = 4 };

static int rank, samples, connection = -1;
static double seconds_for_each;
static char *buffer;

static void mpi_move(int size, bool sending) {
    sending ? MPI_Send(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD)
            : MPI_Recv(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// It polls, as MPI does.
static void tcp_move(int size, bool sending) {
    for (ssize_t done = 0; done < size;) {
        ssize_t moved = sending ? send(connection, buffer + done, (size_t)(size - done), MSG_DONTWAIT | MSG_NOSIGNAL)
                                : recv(connection, buffer + done, (size_t)(size - done), MSG_DONTWAIT);
        if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR)) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        done += moved > 0 ? moved : 0;
    }
}

// Each returns how many operations it has made.
static int ping_pong(void (*move)(int, bool), int size) {
    move(size, rank == 0);
    move(size, rank != 0);
    return 2;
}

static int mpi_latency(int size) { return ping_pong(mpi_move, size); }
static int tcp_latency(int size) { return ping_pong(tcp_move, size); }

// As in the OSU benchmarks, the messages of a window share a buffer.
static int mpi_bandwidth(int size) {
    MPI_Request requests[WINDOW];
    for (int i = 0; i < WINDOW; i++) {
        rank == 0 ? MPI_Isend(buffer, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i])
                  : MPI_Irecv(buffer, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
    mpi_move(1, rank != 0);
    return WINDOW;
}

static int tcp_bandwidth(int size) {
    for (int i = 0; i < WINDOW; i++) {
        tcp_move(size, rank == 0);
    }
    tcp_move(1, rank != 0);
    return WINDOW;
}

static int barrier(int size) {
    (void)size;
    MPI_Barrier(MPI_COMM_WORLD);
    return 1;
}

static int allreduce(int size) {
    MPI_Allreduce(MPI_IN_PLACE, &(double){0}, size / (int)sizeof(double), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return 1;
}

// Returns the seconds for one operation. All who take part then agree on how many rounds fill a sample.
static double sample(int (*round)(int), int size, int *rounds, MPI_Comm taking_part) {
    MPI_Barrier(taking_part);
    long operations = 0;
    double start = MPI_Wtime();
    for (int i = 0; i < *rounds; i++) {
        operations += round(size);
    }
    double seconds = MPI_Wtime() - start + 1e-9;
    double fitting = *rounds * seconds_for_each / samples / seconds;
    *rounds = 1 + (int)(fitting < 1e6 ? fitting : 1e6);
    MPI_Bcast(rounds, 1, MPI_INT, 0, taking_part);
    return seconds / (double)operations;
}

// Returns whether a single round already takes too long to try a larger size.
static bool measure(const char *name, int (*round)(int), int size, MPI_Comm taking_part) {
    char line[512];
    int length = snprintf(line, sizeof line, "figure %s %d", name, size);
    int rounds = 1;
    double start = MPI_Wtime();
    for (int i = -2; i < samples; i++) {
        double seconds = sample(round, size, &rounds, taking_part);
        length += i < 0 ? 0 : snprintf(line + length, sizeof line - (size_t)length, " %.4g", seconds);
    }
    int is_slow = rounds == 1 && MPI_Wtime() - start > 20 * seconds_for_each;
    MPI_Bcast(&is_slow, 1, MPI_INT, 0, taking_part);
    if (rank == 0) {
        puts(line);
    }
    return is_slow;
}

static void sweep(const char *name, int (*round)(int), MPI_Comm pair) {
    for (int size = SMALLEST; size <= LARGEST && !measure(name, round, size, pair); size *= 2) {
    }
}

static int patient_socket(void) {
    int file = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(file, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_SECONDS, 0}, sizeof(struct timeval));
    setsockopt(file, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){PATIENCE_SECONDS, 0}, sizeof(struct timeval));
    return file;
}

// On one host it listens on the loopback interface alone.
static bool connect_pair(const char *host, MPI_Comm pair) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_addr.s_addr = htonl(host == NULL ? INADDR_LOOPBACK : INADDR_ANY)};
    int file = patient_socket();
    if (rank == 0 && (bind(file, (struct sockaddr *)&address, sizeof address) != 0 || listen(file, 1) != 0 ||
                      getsockname(file, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)) {
        address.sin_port = 0;
    }
    MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, pair);
    struct addrinfo *found = NULL;
    if (rank == 1 && host != NULL && getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) == 0) {
        address.sin_addr = ((const struct sockaddr_in *)found->ai_addr)->sin_addr;
        freeaddrinfo(found);
    }
    int connected = rank == 0 || (address.sin_port != 0 && address.sin_addr.s_addr != htonl(INADDR_ANY) &&
                                  connect(file, (struct sockaddr *)&address, sizeof address) == 0);
    MPI_Allreduce(MPI_IN_PLACE, &connected, 1, MPI_INT, MPI_MIN, pair);
    connection = !connected ? -1 : rank == 0 ? accept(file, NULL, NULL) : file;
    if (connection != file) {
        close(file);
    }
    connected = connection >= 0 && setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &connected, 1, MPI_INT, MPI_MIN, pair);
    return connected;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    seconds_for_each = strtod(arguments[1], NULL);
    samples = (int)strtol(arguments[2], NULL, 10);
    if (FIRST_CORE + rank < count) {
        cpu_set_t own[8];
        CPU_ZERO_S(sizeof own, own);
        CPU_SET_S(strtoul(arguments[FIRST_CORE + rank], NULL, 10), sizeof own, own);
        sched_setaffinity(0, sizeof own, own);
    }
    buffer = malloc(LARGEST);
    memset(buffer, 1, LARGEST);
    measure("barrier", barrier, 0, MPI_COMM_WORLD);
    measure("allreduce", allreduce, sizeof(double), MPI_COMM_WORLD);
    MPI_Comm pair = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank > 1, 0, &pair);
    if (rank <= 1) {
        sweep("mpi_latency", mpi_latency, pair);
        sweep("mpi_bandwidth", mpi_bandwidth, pair);
    }
    if (rank <= 1 && connect_pair(strcmp(arguments[3], "-") != 0 ? arguments[3] : NULL, pair)) {
        sweep("tcp_latency", tcp_latency, pair);
        sweep("tcp_bandwidth", tcp_bandwidth, pair);
    }
    // The others must not spin meanwhile.
    MPI_Request all_done = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &all_done);
    for (int done = 0; !done; usleep(1000)) {
        MPI_Test(&all_done, &done, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
    return 0;
}
