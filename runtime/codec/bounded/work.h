// One call of the codec: its memory, and its way out. A failure anywhere jumps back to the call's start.
#pragma once

#include "codec/bounded/outgrow_codec.h"

#include <setjmp.h>
#include <stdbool.h>

// The compiler makes a copy of such a function for each kind of processor. They all give the same results.
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#define INLINE static inline __attribute__((always_inline))

enum { WORK_SLOTS = 48 };

struct work {
    jmp_buf escape;
    size_t used;
    struct {
        void *bytes;
        size_t size;
    } slots[WORK_SLOTS];
};

// Runs a task under the usual floating-point rules, whatever the caller's are, and returns its status.
int work_run(void (*task)(struct work *work, void *subject), void *subject);

_Noreturn void work_fail(struct work *work, enum outgrow_codec_status status);

INLINE void work_expect(struct work *work, bool sound) {
    if (!sound) {
        work_fail(work, OUTGROW_CODEC_DAMAGED);
    }
}

// Memory lasts until `used` is set back to what it was before, and is then handed out again.
void *work_take(struct work *work, size_t size);
void *work_take_zeroed(struct work *work, size_t size);
