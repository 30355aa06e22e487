#include "openmp/loop_trace.h"

#include "memory/range_set.h"
#include "openmp/team.h"

enum { FIRST_RUNS = 4, MOST_RANGES = 1 << 15, COSTLY_STEPS = 1 << 17, COSTLY_LOOPS = 61 };

static PER_THREAD uint32_t run;

// A loop in a nested region is part of the loop around it.
static bool is_outermost(void) { return self.level <= 1; }

// All threads choose the same runs. They come in pairs, for loops that swap two arrays.
static bool is_sampled(void) { return run < FIRST_RUNS || __builtin_popcount(run & ~1U) == 1; }

void loop_trace_begin(uintptr_t site) {
    if (is_outermost()) {
        run = trace_begin_loop(site);
    }
}

void loop_trace_footprint(footprint_function *function, const void *captures, struct iterations iterations) {
    static PER_THREAD footprint_function *costly[COSTLY_LOOPS];
    footprint_function **known_as_costly = &costly[(uintptr_t)function % COSTLY_LOOPS];
    if (!is_outermost() || !is_sampled() || iterations.chunks == 0 || *known_as_costly == function) {
        return;
    }
    struct evaluation evaluation = {0};
    evaluate(function, captures, iterations, &evaluation);
    *known_as_costly = evaluation.steps > COSTLY_STEPS ? function : *known_as_costly;
    struct buffer sets[2] = {0};
    for (int kind = 0; kind < TOUCH_KINDS && !evaluation.incomplete; kind++) {
        buffer_append(&sets[kind & TOUCH_WRITES], evaluation.addresses[kind].bytes, evaluation.addresses[kind].size);
    }
    evaluation_free(&evaluation);
    uint64_t now = recorder_now();
    for (int writes = 0; writes < 2; writes++) {
        range_set_normalise(&sets[writes], 1);
        sets[writes].size = BUFFER_COUNT(&sets[writes], struct range) > MOST_RANGES ? 0 : sets[writes].size;
        BUFFER_FOR_EACH(struct range, range, &sets[writes]) {
            recorder_write((struct record){now, activity_place, range->start, range->end, run,
                                           .detail = (uint8_t)writes, .kind = RECORD_TOUCH});
        }
        buffer_free(&sets[writes]);
    }
}

void loop_trace_end(void) {
    if (is_outermost()) {
        trace_end_loop();
    }
}
