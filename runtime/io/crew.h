// Runs a task on all ranks at once, whatever their teams are doing. On rank 0 the calling thread does it, and
// elsewhere a thread that does nothing else. A task sees what the caller had written, and the caller what it writes.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int crew_task(const void *order);

// Before engine_start.
void crew_init(void);

// For the threads of rank 0, which take turns. Returns what the task returned there.
int crew_run(crew_task *task, const void *order, size_t size);

// Between these two a task may make collective calls of MPI, and must not touch shared memory. The first waits until
// all ranks are there, and replaces each value with its maximum over them.
void crew_gather(int64_t *values, size_t count);
void crew_disperse(void);

// How often the ranks have gathered. It orders what different ranks do to a file.
uint64_t crew_meetings(void);
