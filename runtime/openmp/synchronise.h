#pragma once

#include "base/job.h"

// What lies between these two is atomic across the job, and sees the writes that came before earlier such sections.
EXPORT void outgrow_atomic_begin(void);
EXPORT void outgrow_atomic_end(void);
// For a section that has changed nothing.
EXPORT void outgrow_atomic_end_reading(void);

EXPORT void outgrow_flush(void);
