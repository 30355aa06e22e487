// Tells the trace of loops, and of what a few of their runs touch. Call these through TRACE.
#pragma once

#include "memory/evaluation.h"
#include "trace/trace.h"

void loop_trace_begin(uintptr_t site);
void loop_trace_footprint(footprint_function *function, const void *captures, struct iterations iterations);
void loop_trace_end(void);
