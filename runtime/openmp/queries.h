#pragma once

#include "base/job.h"

// All ranks call this at the same moment, so that their clocks agree.
void queries_start_clock(double elapsed);

EXPORT double omp_get_wtime(void);
