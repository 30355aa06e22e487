#include "openmp/gathering.h"

#include "base/job.h"
#include "base/settings.h"
#include "base/units.h"
#include "memory/budget.h"
#include "os/machine.h"
#include "trace/counters.h"

#define WINDOW_SECONDS 0.04
#define SMALL_REGION_SECONDS 2e-3
#define WORTHWHILE_GAIN 1.2
// Rank 0 may come to hold all of it.
#define MOST_DATA_BYTES (48 * MIB)
enum { MOST_THREADS_FOR_A_CORE = 16, REGION_SLOTS = 509 };
// Each trial that changes nothing makes the next one later.
enum { FIRST_PAUSE = 5, PAUSE_GROWTH = 4, LONGEST_PAUSE = 5000 };

struct window {
    double start, waiting_before;
    int regions;
};

static struct window window;
static bool on;
static enum { SETTLED, MOVING_DATA, MEASURING } stage;
static int pause_windows = FIRST_PAUSE, windows_left = FIRST_PAUSE;
static double rate_before_trial;

// The regions that were small on their last run.
static const void *small_regions[REGION_SLOTS];
static const void *current_body;
static double current_start;

static const void **slot_of(const void *body) { return &small_regions[(uintptr_t)body % REGION_SLOTS]; }

static void end_trial(double rate) {
    bool better = on ? rate > WORTHWHILE_GAIN * rate_before_trial : WORTHWHILE_GAIN * rate > rate_before_trial;
    on = better ? on : !on;
    pause_windows = better ? FIRST_PAUSE : (int)min_size((size_t)pause_windows * PAUSE_GROWTH, LONGEST_PAUSE);
    windows_left = pause_windows;
    stage = SETTLED;
}

static void end_window(double seconds) {
    double rate = window.regions / seconds;
    double working = seconds - (counters.waiting_seconds - window.waiting_before);
    // Some of that work is on twins, and would vanish.
    bool might_gain = working * job.ranks < WORTHWHILE_GAIN * seconds && 2 * working < seconds;
    if (stage == MOVING_DATA) {
        stage = MEASURING;
    } else if (stage == MEASURING) {
        end_trial(rate);
    } else if (windows_left > 0) {
        windows_left--;
    } else if (on || (might_gain && rate * SMALL_REGION_SECONDS > 1)) {
        on = !on;
        rate_before_trial = rate;
        stage = MOVING_DATA;
    }
}

static bool is_possible(int size, int cores) {
    return job.ranks > 1 && settings.small_regions != SMALL_REGIONS_SPREAD && size <= MOST_THREADS_FOR_A_CORE * cores &&
           budget_data() <= MOST_DATA_BYTES;
}

bool gathering_begin_region(const void *body, int size, int cores) {
    current_body = NULL;
    if (!is_possible(size, cores)) {
        on = false;
        return false;
    }
    current_body = body;
    current_start = machine_seconds();
    if (current_start - window.start > WINDOW_SECONDS) {
        end_window(current_start - window.start);
        window = (struct window){current_start, counters.waiting_seconds, 0};
    }
    window.regions++;
    return (on || settings.small_regions == SMALL_REGIONS_GATHER) && *slot_of(body) == body;
}

void gathering_end_region(void) {
    if (current_body != NULL) {
        *slot_of(current_body) = machine_seconds() - current_start < SMALL_REGION_SECONDS ? current_body : NULL;
    }
    current_body = NULL;
}

bool gathering_is_on(void) { return on; }
