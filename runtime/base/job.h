// Who this process is within the job, and the attributes that every layer uses.
#pragma once

// Called by compiled programs. Every other symbol becomes local, so it cannot clash with the user's names.
#define EXPORT __attribute__((visibility("default")))
// Replaces a C library function, unless the program defines that name itself.
#define INTERPOSE __attribute__((visibility("default"), weak))
// Reaching such a variable never allocates, so the fault handler and malloc may use it.
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

// Rank 0's value comes back with a checkpoint.
#define RESUMED __attribute__((section(".data.outgrow.resumed")))

enum { MAX_RANKS = 16384, MAX_THREADS_PER_RANK = 1024 };

struct job {
    int rank;
    int ranks;
};

extern struct job job;
