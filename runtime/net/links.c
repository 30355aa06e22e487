#include "net/links.h"

#include "base/job.h"
#include "base/report.h"
#include "net/transport.h"
#include "os/connections.h"
#include "os/threads.h"

#include <string.h>
#include <unistd.h>

enum { LOOKS_IN_A_TIMEOUT = 6, MOST_ADDRESSES = 16, LONGEST_NAME = 64 };

struct host {
    char name[LONGEST_NAME];
    size_t address_count;
    struct address addresses[MOST_ADDRESSES];
};

static struct buffer hosts; // of each rank
static double timeout;

static bool has_address(int rank, struct address address) {
    const struct host *host = &BUFFER_ITEMS(&hosts, struct host)[rank];
    for (size_t i = 0; i < host->address_count; i++) {
        if (memcmp(&host->addresses[i], &address, sizeof address) == 0) {
            return true;
        }
    }
    return false;
}

// Connections that stay on this node, or leave the job, are not MPI's links.
static void examine(int connection, struct address peer) {
    for (int rank = 0; rank < job.ranks && !has_address(job.rank, peer); rank++) {
        if (has_address(rank, peer)) {
            if (connection_silence(connection, timeout / LOOKS_IN_A_TIMEOUT) > timeout) {
                fail("the link to %s, which runs rank %d, has been dead for %.0f s. Check that node and the network. "
                     "OUTGROW_LINK_TIMEOUT sets how long to wait.",
                     BUFFER_ITEMS(&hosts, struct host)[rank].name, rank, timeout);
            }
            return;
        }
    }
}

static void *watch(void *unused) {
    (void)unused;
    thread_block_signals();
    for (;;) {
        sleep((unsigned)(timeout / LOOKS_IN_A_TIMEOUT) + 1);
        connections_visit(examine);
    }
    return NULL;
}

void links_watch(double timeout_seconds) {
    timeout = timeout_seconds;
    struct host own = {0};
    gethostname(own.name, sizeof own.name - 1);
    own.address_count = connections_own_addresses(own.addresses, MOST_ADDRESSES);
    transport_gather_everywhere(&own, buffer_extend(&hosts, (size_t)job.ranks * sizeof own), sizeof own);
    thread_start(watch, NULL, (struct range){0});
}
