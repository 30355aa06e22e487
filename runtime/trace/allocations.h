// Tells the trace which addresses belong to which of the program's variables. Call these through TRACE.
#pragma once

#include "trace/recorder.h"

// `caller` is the return address of malloc.
void allocations_note(const void *address, size_t bytes, uintptr_t caller);
void allocations_note_free(const void *address, size_t bytes);

void allocations_name(const void *address, size_t bytes, const char *name);
