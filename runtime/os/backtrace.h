// The calling thread's stack, by source line.
#pragma once

#include <stdint.h>

// Prints the frames from the instruction at `origin` outwards. For a dying process: it starts a symbolizer.
void backtrace_report(uintptr_t origin);
