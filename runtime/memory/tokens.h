// Mutual exclusion across ranks. A lock is a token that stays on the rank that last used it. That rank's writes are
// released only when the token leaves, so a rank that takes a lock again and again pays for no messages.
// The queue of waiting ranks is distributed, as in TreadMarks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// One token orders all atomic operations and flushes, which makes them sequentially consistent.
// No variable has this address, so no lock has this key.
enum { ATOMICS = 0 };

void tokens_init(void);

// Any number names a lock. These take the engine's lock themselves.
void token_acquire(uintptr_t key);
// Without `changed`, the thread has only looked, and may be waiting for another rank.
void token_release(uintptr_t key, bool changed);

// As acquiring and releasing, for a thread that is probably spinning on another rank's flag.
void token_flush(uintptr_t key);

// Whether a thread of this rank holds the token or waits for it. A signal handler may ask.
bool token_is_busy(uintptr_t key);

// With the engine's lock. Another rank may want a token before the barrier completes, and with it the writes.
void tokens_before_barrier(void);
