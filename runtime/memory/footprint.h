// Uses the compiler's prediction of what a loop touches to place and fetch its pages in bulk.
//
// A footprint is a hint: if it is wrong, faults still bring the right pages. It is evaluated when its loop first
// faults, so a loop that finds its pages in place pays nothing.
#pragma once

#include "memory/evaluation.h"

enum { COSTLY_STEPS = 1 << 12 };

// One for each loop, private to the rank, and zero at the start.
struct loop_site {
    _Atomic uint32_t evaluations;
    _Atomic uint16_t to_skip;
    _Atomic uint8_t futile, needy;    // evaluations in a row that brought nothing, or something
    _Atomic uint16_t spell, renewals; // evaluations in the latest spell of renewals
    _Atomic bool is_remembered;
    // For a serial loop.
    uint32_t refused_count;
    uint16_t refusals, to_refuse;
};

_Static_assert(sizeof(struct loop_site) <= 3 * sizeof(uint64_t), "the compiler reserves three words");

struct footprint {
    struct loop_site *site;
    footprint_function *function;
    const void *captures;
    struct iterations iterations;
};

// The calling thread starts a loop. These need no lock.
void footprint_expect(struct footprint footprint, int threads_here);
void footprint_forget(void);

// From the fault handler.
void footprint_apply_pending(void);
