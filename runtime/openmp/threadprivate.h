// Threadprivate and _Thread_local variables live in shared memory, a slot for each thread of the team, so that copyin
// and pointers to them work across ranks, and values outlast a change of team size.
#pragma once

#include "base/job.h"

#include <stddef.h>

// On the main thread: gives the first `threads` slots their initial values, unless they have them.
void threadprivate_provide(int threads);

void threadprivate_use(int thread);

// The calling thread's instance of the variable whose initial value lies at `original`.
EXPORT void *outgrow_threadprivate(char *original);

// flang's way: the variable itself is thread 0's instance, and other threads get theirs on first use. `initial` is a
// shared pointer for the runtime's use, and `instance` a threadprivate one. Both start as null.
EXPORT void *outgrow_threadprivate_cached(void *variable, size_t size, void **initial, char *instance);
