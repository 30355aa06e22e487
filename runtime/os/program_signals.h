// The handlers, masks and stacks that the program sets for signals. None of them may keep a page fault from being
// resolved, and a handler may cause page faults of its own.
#pragma once

#include <signal.h>
#include <stdbool.h>

// `must_wait` says that the interrupted thread may hold a lock of the runtime that a handler could need.
void program_signals_init(bool (*must_wait)(void));

// Lets page faults reach the calling thread, whatever mask it has inherited.
void program_signals_admit_faults(void);

// For a SIGSEGV or SIGBUS that is no page fault. False if the program has no handler for it.
bool program_signals_handle_crash(int number, siginfo_t *info, void *context);

// Installs the handlers that have come back with a checkpoint.
void program_signals_restore(void);
