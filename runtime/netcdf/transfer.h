// Moves a request between memory and a file, a piece at a time.
#pragma once

#include "netcdf/request.h"

// Whether cutting it up would leave the file as one call would.
bool transfer_is_possible(const struct variable *variable, const struct request *request);

// On rank 0 alone, in a serial file. Returns the library's status.
int transfer_serially(const struct file *file, const struct variable *variable, const struct request *request);

// In a file that all ranks have open. If this fails, and the file has no failure, the serial library has the last word.
bool transfer_together(struct file *file, const struct variable *variable, const struct request *request);
