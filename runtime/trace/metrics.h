// The file that OUTGROW_METRICS names.
#pragma once

#include <stdbool.h>

// On rank 0 at the start, so that a bad path is known before the run and a later chdir does not move the file.
// Explains a failure and returns false.
bool metrics_open(const char *path);

// On every rank at the end.
void metrics_write(double seconds);
