// What the runtime tells the trace of a thread's regions, loops and waits. Call these through TRACE.
#pragma once

#include "trace/activity.h"

// Collective. Does nothing unless OUTGROW_TRACE is set.
void trace_open(void);
void trace_close(void);

// A thread outside all regions is idle, unless it is the program's main thread.
void trace_start_thread(int index);

// A fork is a barrier that ends as the thread enters the region. `number` counts the job's regions.
void trace_begin_barrier(void);
void trace_enter_region(uintptr_t site, uint32_t number, int size, bool gathered);
void trace_pass_barrier(int size, bool closing);

// Serial code enters a region of one thread, or with zero leaves it.
void trace_enter_alone(uintptr_t site);

// Returns how often the thread has begun that loop before.
uint32_t trace_begin_loop(uintptr_t site);
void trace_end_loop(void);

// The thread waits between the first two. If it is a critical section, it then holds that until the third.
void trace_begin_lock(uintptr_t site);
void trace_got_lock(bool critical);
void trace_leave_critical(void);

// For a call that uses a file.
void trace_begin_file_wait(void);
void trace_end_file_wait(void);

// Where the thread's changes come from: its last loop since a barrier, or else its place.
uintptr_t trace_writing_place(void);
// Where any thread of this rank last took a lock.
uintptr_t trace_latest_lock(void);

// Before any other wait is recorded.
void trace_settle_locks(void);
