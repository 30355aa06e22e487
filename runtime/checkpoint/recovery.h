// Finds the generation that a job starts from.
#pragma once

#include "checkpoint/format.h"

struct recovery {
    uint64_t generation; // zero if there is none
    struct manifest manifest;
    struct reader objects, threads, process;
};

extern struct recovery recovered;

static inline bool resumes_automatically(void) {
    return recovered.generation > 0 && recovered.manifest.kind == AUTOMATIC;
}

// On all ranks together, before the engine starts. Takes the newest generation that is whole, and puts the program's
// files back as they were then. Returns false, with the reason given and the checkpoint left alone, if the job must not
// start.
bool recovery_run(struct identity identity);
