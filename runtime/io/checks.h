// The checks of OUTGROW_NETCDF_CHECKS, and what the compiler tells them about each call.
#pragma once

#include "base/job.h"
#include "base/settings.h"

#include <stdint.h>

// It travels with a call that is made on rank 0 for another rank.
struct call_site {
    const char *place;   // FILE:LINE; null outside the calls that the compiler has seen
    size_t buffer_bytes; // SIZE_MAX if the compiler cannot tell
    int64_t status;      // what the library last returned for it
};

extern PER_THREAD struct call_site call_site;

// Reports a finding, once for each place. Returns whether the program must be ended.
bool check_fails(enum netcdf_check check, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Ends the program with status 1 as `exit` does, so that its files are closed.
void checks_abort(void);
