// The processor's counters, for each thread's useful time, where the kernel grants them.
#pragma once

#include "base/counter_choice.h"

// All of these concern the calling thread.
void hardware_start(const struct counter_choice choices[HARDWARE_COUNTERS]);
void hardware_pause(void);
void hardware_resume(void);
void hardware_record(uint64_t now);
