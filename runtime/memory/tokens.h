// Mutual exclusion across ranks. A lock is a token that stays on the rank that last used it. That rank's writes are
// released only when the token leaves, so a rank that takes a lock again and again pays for no messages.
// The queue of waiting ranks is distributed, as in TreadMarks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void tokens_init(void);

// Any number names a lock. These take the engine's lock themselves.
void token_acquire(uintptr_t key);
// Without `changed`, the thread has only looked, and may be waiting for another rank.
void token_release(uintptr_t key, bool changed);

// As acquiring and releasing, for a thread that is probably spinning on another rank's flag.
void token_flush(uintptr_t key);

// With the engine's lock. Another rank may want a token before the barrier completes, and with it the writes.
void tokens_before_barrier(void);
