// Loops whose iterations wait for particular earlier ones: `ordered` with `depend`.
#include "base/report.h"
#include "memory/arena.h"
#include "memory/tokens.h"
#include "openmp/synchronise.h"
#include "openmp/team.h"
#include "os/threads.h"
#include "trace/trace.h"

#include <stdlib.h>

enum { MAX_DIMENSIONS = 16 };

struct bounds {
    int64_t first, last, step;
};

// Shared by the team. With nowait, several loops can be open at once.
struct board {
    struct board *next;
    int64_t loop;
    int threads_left;
    _Atomic uint16_t finished_on[]; // for each iteration: the rank, plus one
};

static SHARED struct board *open_boards;

// Unused while the thread is in a team of one, whose iterations are in order anyway.
static PER_THREAD struct board *board;
static PER_THREAD struct bounds nest[MAX_DIMENSIONS];
static PER_THREAD int32_t dimensions;

static int64_t count_of(struct bounds bounds) {
    int64_t count = (bounds.last - bounds.first + bounds.step) / bounds.step;
    return count > 0 ? count : 0;
}

// Negative outside the loop.
static int64_t position_of(const int64_t *indices) {
    int64_t position = 0;
    for (int32_t i = 0; i < dimensions; i++) {
        int64_t offset = nest[i].step > 0 ? indices[i] - nest[i].first : nest[i].first - indices[i];
        if (offset < 0 || offset / labs(nest[i].step) >= count_of(nest[i])) {
            return -1;
        }
        position = (position * count_of(nest[i])) + (offset / labs(nest[i].step));
    }
    return position;
}

EXPORT void outgrow_doacross_begin(int32_t count, const struct bounds *bounds) {
    if (self.size == 1) {
        return;
    }
    if (count > MAX_DIMENSIONS) {
        fail("ordered(%d) has more than the %d loops that Outgrow supports", count, MAX_DIMENSIONS);
    }
    size_t iterations = 1;
    for (dimensions = 0; dimensions < count; dimensions++) {
        nest[dimensions] = bounds[dimensions];
        iterations *= (size_t)count_of(bounds[dimensions]);
    }
    int64_t loop = ++self.doacross_loops;
    token_acquire((uintptr_t)&open_boards);
    for (board = open_boards; board != NULL && board->loop != loop;) {
        board = board->next;
    }
    if (board == NULL) {
        board = calloc(1, sizeof *board + (iterations * sizeof board->finished_on[0]));
        if (board == NULL) {
            fail("no room to track the %zu iterations of an ordered loop", iterations);
        }
        *board = (struct board){open_boards, loop, self.size};
        open_boards = board;
    }
    token_release((uintptr_t)&open_boards, true);
}

EXPORT void outgrow_doacross_wait(const int64_t *indices) {
    int64_t position = self.size == 1 ? -1 : position_of(indices);
    if (position < 0 || board->finished_on[position] == job.rank + 1) {
        return;
    }
    TRACE(trace_begin_lock(CALL_SITE));
    for (struct patience patience = {0}; board->finished_on[position] == 0; patience_pause(&patience)) {
        outgrow_flush();
    }
    outgrow_atomic_begin(); // the mark may have come ahead of the data
    outgrow_atomic_end();
    TRACE(trace_got_lock(false));
}

EXPORT void outgrow_doacross_post(const int64_t *indices) {
    int64_t position = self.size == 1 ? -1 : position_of(indices);
    if (position >= 0) {
        outgrow_atomic_begin();
        board->finished_on[position] = (uint16_t)(job.rank + 1);
        outgrow_atomic_end();
    }
}

EXPORT void outgrow_doacross_end(void) {
    if (self.size == 1) {
        return;
    }
    token_acquire((uintptr_t)&open_boards);
    if (--board->threads_left == 0) {
        struct board **link = &open_boards;
        while (*link != board) {
            link = &(*link)->next;
        }
        *link = board->next;
        free(board);
    }
    token_release((uintptr_t)&open_boards, true);
}
