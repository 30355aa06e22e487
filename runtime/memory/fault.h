// The safety net: makes a page accessible when a thread trips over it, and guesses which pages come next.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Runs in the signal handler of the faulting thread. False if the address is not the runtime's to resolve.
bool fault_resolve(uintptr_t address, bool writing);

// For an address that fault_resolve declined: the likely mistake, or null.
const char *fault_explain(uintptr_t address);
