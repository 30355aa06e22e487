// Starting threads, and waiting without keeping a core from others.
#pragma once

#include "base/units.h"

#include <stdatomic.h>
#include <stdbool.h>

// Starts a thread that lives as long as the process. An empty `stack` lets the system provide one.
void thread_start(void *(*body)(void *), void *argument, struct range stack);

// Moves the calling thread to another stack for good.
_Noreturn void thread_switch_stack(void (*body)(void), struct range stack);

// Keeps signals, and so the program's handlers, off the calling thread.
void thread_block_signals(void);

// Asks the scheduler to run the calling thread briefly but at once whenever it wakes.
void thread_prefer_short_turns(void);

void thread_sleep(double seconds);

// True when this node has more busy threads than cores, so that spinning would delay the one being waited for.
extern atomic_bool threads_crowded;

// One wait. Zero it at the start, and whenever there was something to do.
struct patience {
    unsigned rounds;
    double since;
};

// Spins at first, then gives way to other threads. Returns how long the wait has lasted.
double patience_pause(struct patience *patience);

// A counter whose changes threads can wait for.
struct event {
    _Alignas(64) atomic_uint count;
    atomic_uint sleepers;
};

void event_raise(struct event *event);

// Returns once the count differs from `seen`, spinning for `spin_seconds` before it sleeps.
void event_await(struct event *event, unsigned seen, double spin_seconds);
