// One rank's part of a generation. It copies what has changed while all threads stand still, and writes it afterwards.
#pragma once

#include "base/buffer.h"

#include <stdint.h>

// `previous` is the last generation that this job has published, or zero. `wanted` is a normalised range set.
// Needs the engine's lock, on all ranks at once.
void snapshot_take(uint64_t generation, uint64_t previous, struct reader wanted);

// Returns when the disk has the data and the index: zero, or an error number.
int snapshot_write(void);
