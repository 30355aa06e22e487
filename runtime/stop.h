// Ends the job when the program exits on rank 0, whatever the other ranks are doing. Rank 0 alone carries the status.
#pragma once

#include "base/job.h"

void stop_init(void);

// From the fault handler. A library's destructor may touch pages that are gone; the process then ends there.
void stop_if_too_late(void);

// Runs nothing more of the program.
_Noreturn void stop_now(int status);

// What the compiler calls for _exit and _Exit.
EXPORT _Noreturn void outgrow_exit_at_once(int status);

// What it calls for quick_exit.
EXPORT _Noreturn void outgrow_quick_exit(int status);
