// What a thread is doing: computing at some place in the program, or waiting. Call these through TRACE.
#pragma once

#include "trace/hardware.h"
#include "trace/recorder.h"

// An address within the call that led to the current function.
#define CALL_SITE ((uintptr_t)__builtin_return_address(0) - 1)

// The loop, critical section or region that the thread is in. Zero in serial code.
extern PER_THREAD uintptr_t activity_place;

// Starts the thread's counters, and the timer that samples its stack while it computes.
void activity_start_thread(int index, const struct counter_choice counters[HARDWARE_COUNTERS]);
void activity_finish_thread(void);

// Waits may nest, and only the outermost counts. These return whether this is the one.
bool activity_begin_wait(void);
bool activity_end_wait(struct record *record); // fills in its time and, as `first`, its duration

bool activity_is_waiting(void);

// Records the counters, unless it has just done so.
void activity_note_progress(uint64_t now);
