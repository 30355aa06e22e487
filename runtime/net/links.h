// Ends the job when another node can no longer be reached. Over TCP, MPI would wait for it for ever.
//
// A silent rank may only be busy, suspended or in a debugger. So this asks no rank, but has the kernel probe the
// connections that MPI has made, which the other node's kernel answers. InfiniBand and its like report a loss
// themselves.
#pragma once

// Collective, for a job on several nodes.
void links_watch(double timeout_seconds);
