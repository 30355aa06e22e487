// What the kernel knows of this process's TCP connections.
#pragma once

#include <stddef.h>

// IPv6, or IPv4 in its mapped form.
struct address {
    unsigned char bytes[16];
};

// This node's, without the loopback device's. Returns how many it has stored.
size_t connections_own_addresses(struct address *into, size_t room);

void connections_visit(void (*visit)(int connection, struct address peer));

// Has the connection probed at that interval while it is idle. Returns for how many seconds its peer has not answered.
double connection_silence(int connection, double interval_seconds);
