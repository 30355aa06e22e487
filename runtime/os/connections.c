#include "os/connections.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>

enum { LONGEST_GAP = 256, MOST_PROBES = 127, LONGEST_INTERVAL = 32767, CONVINCING_TRIES = 2 };

static bool convert(const struct sockaddr *given, struct address *into) {
    if (given->sa_family == AF_INET) {
        *into = (struct address){{[10] = 0xff, [11] = 0xff}};
        memcpy(&into->bytes[12], &((const struct sockaddr_in *)given)->sin_addr, sizeof(struct in_addr));
    } else if (given->sa_family == AF_INET6) {
        memcpy(into, &((const struct sockaddr_in6 *)given)->sin6_addr, sizeof *into);
    }
    return given->sa_family == AF_INET || given->sa_family == AF_INET6;
}

size_t connections_own_addresses(struct address *into, size_t room) {
    struct ifaddrs *all = NULL;
    size_t count = 0;
    if (getifaddrs(&all) == 0) {
        for (const struct ifaddrs *one = all; one != NULL && count < room; one = one->ifa_next) {
            count += one->ifa_addr != NULL && !(one->ifa_flags & IFF_LOOPBACK) && convert(one->ifa_addr, &into[count]);
        }
        freeifaddrs(all);
    }
    return count;
}

// Listing /proc/self/fd would take a descriptor's number away from the program. The lowest free one is always given
// out, so a long gap is the end.
void connections_visit(void (*visit)(int connection, struct address peer)) {
    for (int descriptor = 0, last_open = 0; descriptor < last_open + LONGEST_GAP; descriptor++) {
        struct sockaddr_storage name = {0};
        socklen_t size = sizeof name;
        bool connected = getpeername(descriptor, (struct sockaddr *)&name, &size) == 0;
        last_open = connected || errno != EBADF ? descriptor : last_open;
        struct address peer;
        if (connected && convert((struct sockaddr *)&name, &peer)) {
            visit(descriptor, peer);
        }
    }
}

static void set_option(int connection, int level, int name, int value) {
    setsockopt(connection, level, name, &value, sizeof value);
}

double connection_silence(int connection, double interval_seconds) {
    struct tcp_info state;
    socklen_t size = sizeof state;
    if (getsockopt(connection, IPPROTO_TCP, TCP_INFO, &state, &size) != 0) {
        return 0;
    }
    int probes = 0;
    size = sizeof probes;
    if (getsockopt(connection, IPPROTO_TCP, TCP_KEEPCNT, &probes, &size) == 0 && probes != MOST_PROBES) {
        int interval = interval_seconds < LONGEST_INTERVAL ? (int)interval_seconds + 1 : LONGEST_INTERVAL;
        set_option(connection, IPPROTO_TCP, TCP_KEEPCNT, MOST_PROBES); // MPI takes a closed connection badly
        set_option(connection, IPPROTO_TCP, TCP_KEEPINTVL, interval);
        set_option(connection, SOL_SOCKET, SO_KEEPALIVE, 1);
        set_option(connection, IPPROTO_TCP, TCP_KEEPIDLE, interval);
    }
    // A peer that has no room for more is asked ever less often, so the time alone proves nothing.
    bool unanswered = state.tcpi_probes >= CONVINCING_TRIES || state.tcpi_retransmits >= CONVINCING_TRIES;
    unsigned milliseconds =
        state.tcpi_last_ack_recv < state.tcpi_last_data_recv ? state.tcpi_last_ack_recv : state.tcpi_last_data_recv;
    return unanswered ? milliseconds / 1e3 : 0;
}
