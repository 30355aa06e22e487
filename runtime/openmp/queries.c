// The omp_* functions that ask about the team or set its size. They speak of the whole job, not of one rank.
#include "openmp/queries.h"

#include "openmp/team.h"
#include "os/machine.h"

static double clock_origin;

void queries_start_clock(double elapsed) { clock_origin = machine_seconds() - elapsed; }

EXPORT double omp_get_wtime(void) { return machine_seconds() - clock_origin; }
EXPORT double omp_get_wtick(void) { return 1e-6; }

EXPORT int omp_get_thread_num(void) { return self.id; }
EXPORT int omp_get_num_threads(void) { return self.size; }
EXPORT int omp_get_max_threads(void) { return self.next_size; }
EXPORT void omp_set_num_threads(int count) { self.next_size = count > 1 ? count : 1; }
EXPORT int omp_get_num_procs(void) { return team_capacity; }
EXPORT int omp_get_thread_limit(void) {
    return (int)min_size((size_t)team_limit, (size_t)job.ranks * MAX_THREADS_PER_RANK);
}

#define MONOTONIC_BIT (1U << 31)

EXPORT void omp_set_schedule(unsigned kind, int chunk) {
    unsigned plain = kind & ~MONOTONIC_BIT;
    self.schedule = plain < KIND_STATIC || plain > KIND_AUTO
                        ? (struct loop_schedule){0}
                        : (struct loop_schedule){plain, chunk > 0 ? chunk : 0, (kind & MONOTONIC_BIT) != 0};
}

EXPORT void omp_get_schedule(unsigned *kind, int *chunk) {
    unsigned plain = self.schedule.kind == 0 ? KIND_STATIC : self.schedule.kind;
    *kind = plain | (self.schedule.monotonic ? MONOTONIC_BIT : 0);
    *chunk = plain == KIND_AUTO || (self.schedule.chunk == 0 && plain != KIND_STATIC) ? 1 : self.schedule.chunk;
}

EXPORT int omp_in_parallel(void) { return self.active_level > 0; }
EXPORT int omp_get_level(void) { return self.level; }
EXPORT int omp_get_active_level(void) { return self.active_level > 0; }

static bool is_active_level(int level) { return level > 0 && level == self.active_level; }

EXPORT int omp_get_ancestor_thread_num(int level) {
    return level < 0 || level > self.level ? -1 : is_active_level(level) ? self.active_id : 0;
}

EXPORT int omp_get_team_size(int level) {
    return level < 0 || level > self.level ? -1 : is_active_level(level) ? self.active_size : 1;
}

// OpenMP lets an implementation have neither dynamic team sizes nor more than one active level.
EXPORT void omp_set_dynamic(int enable) { (void)enable; }
EXPORT int omp_get_dynamic(void) { return 0; }
EXPORT void omp_set_nested(int enable) { self.forks_no_team &= !enable; }
EXPORT int omp_get_nested(void) { return 0; }
EXPORT void omp_set_max_active_levels(int levels) {
    self.forks_no_team = levels < 0 ? self.forks_no_team : levels == 0;
}
EXPORT int omp_get_max_active_levels(void) { return !self.forks_no_team; }
EXPORT int omp_get_supported_active_levels(void) { return 1; }

// No priorities, cancellation, binding or devices.
EXPORT int omp_get_max_task_priority(void) { return 0; }
EXPORT int omp_get_default_device(void) { return 0; }
EXPORT int omp_get_num_teams(void) { return 1; }
EXPORT int omp_get_team_num(void) { return 0; }
EXPORT int omp_get_cancellation(void) { return 0; }
EXPORT int omp_get_proc_bind(void) { return 0; }
EXPORT int omp_get_num_places(void) { return 0; }
EXPORT int omp_get_place_num(void) { return -1; }
EXPORT int omp_get_num_devices(void) { return 0; }
EXPORT int omp_is_initial_device(void) { return 1; }
