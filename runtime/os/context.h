// A point in a thread's run, from which any thread of a process with the same code and the same stack can go on.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

struct context {
    ucontext_t registers;
    uintptr_t canary; // that the frames on its stack expect
};

// Calls `meanwhile`, during which the stack from context_stack_pointer up does not change, and returns false. Returns
// true, once more, whenever the context is entered.
bool context_capture(void (*meanwhile)(const struct context *context));

static inline uintptr_t context_stack_pointer(const struct context *context) {
    return (uintptr_t)context->registers.uc_mcontext.gregs[REG_RSP];
}

_Noreturn void context_enter(const struct context *context);

// The C library scrambles the addresses in a jmp_buf with a key of its own in each process. This makes it a constant,
// and must come before any constructor.
void context_fix_jump_key(void);
