// What this node offers and what this process uses of it.
#pragma once

#include <stddef.h>

// The node's memory, or the tightest limit of a control group above this process.
size_t machine_memory_bytes(void);

size_t machine_peak_resident_bytes(void);

double machine_seconds(void);
