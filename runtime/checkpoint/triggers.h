// Decides when a checkpoint is due: by the clock, on SIGUSR1, and on SIGTERM, after which the run stops.
#pragma once

#include <stdbool.h>

enum { STATUS_SAVED_AND_STOPPED = 75, STATUS_STOPPED = 143 };

// On every rank, as early as possible, since a launcher passes signals to all. Only rank 0 acts on them.
void triggers_catch_signals(void);

// The rest is for rank 0. While a checkpoint is due, `ask` is called every so often, also from a signal handler.
void triggers_start(void (*ask)(void));

bool triggers_due(void);
bool triggers_want_stop(void);

// A checkpoint is being taken now; or it cannot be, and should be tried again soon.
void triggers_note_taken(void);
void triggers_postpone(void);
