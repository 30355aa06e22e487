// What the program holds that lives in a library or the kernel, and that no checkpoint could bring back.
#pragma once

#include "base/job.h"
#include "os/disk.h"

// Empty if it holds nothing of the kind.
struct path_text unsavable_obstacle(void);

// The compiler puts these around the calls that make and release such things. `origin` names the call and its place.
EXPORT void outgrow_note_unsavable(const char *origin, int64_t handle);
EXPORT void outgrow_note_released(int64_t handle);

// What it calls for the address of errno, which the optimiser would take for a constant.
EXPORT int *outgrow_errno_location(void);
