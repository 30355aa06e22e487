// Page faults and crashes arrive as the same signals. The first kind is resolved, the second reported.
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stdint.h>

struct fault_handlers {
    // Runs on the faulting thread. Returns true if the access should be tried again.
    bool (*resolve)(uintptr_t address, bool writing);
    // What an access to this address tells of the program's mistake, or null.
    const char *(*explain)(uintptr_t address);
};

// While `resolve` runs for a signal, and zero otherwise.
extern PER_THREAD uintptr_t signals_faulting_instruction;

void signals_install(struct fault_handlers handlers);

// Gives the calling thread a private stack for handlers. Every thread that runs the program's code needs one.
void signals_prepare_thread(void);
