// Which of the processor's events a trace counts.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Cycles, instructions, and the accesses and misses of L1 and of L2.
enum { HARDWARE_COUNTERS = 6 };

// In the terms of perf_event_open.
struct counter_choice {
    bool given;
    uint32_t type;
    uint64_t config;
};

#define COUNTER_CHOICES_EXPECTED "a list such as l2-accesses=4:0xff24,l2-misses=4:0x3f24; docs/profile.md has the names"

bool counter_choices_read(const char *text, struct counter_choice choices[HARDWARE_COUNTERS]);
