#include "os/context.h"

#include "base/report.h"

// In glibc's thread control block.
#define CANARY (*(volatile __seg_fs uintptr_t *)0x28)
#define JUMP_KEY (*(volatile __seg_fs uintptr_t *)0x30)

__attribute__((noinline)) bool context_capture(void (*meanwhile)(const struct context *context)) {
    struct context context = {.canary = CANARY};
    volatile bool captured = false;
    getcontext(&context.registers);
    if (captured) {
        return true;
    }
    captured = true;
    meanwhile(&context);
    return false;
}

void context_enter(const struct context *context) {
    CANARY = context->canary;
    setcontext(&context->registers);
    fail("cannot switch stacks");
}

void context_fix_jump_key(void) { JUMP_KEY = 0x6f757467726f7721; }
