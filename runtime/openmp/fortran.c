// The omp_* routines as Fortran calls them without `use omp_lib`: with an underscore, and arguments by reference.
#include "base/job.h"

#define WITHOUT_ARGUMENT(type, name)                                                                                   \
    type name(void);                                                                                                   \
    EXPORT type name##_(void) { return name(); }

#define WITH_ARGUMENT(type, name)                                                                                      \
    type name(int argument);                                                                                           \
    EXPORT type name##_(const int *argument) { return name(*argument); }

#define SETTING(name)                                                                                                  \
    void name(int argument);                                                                                           \
    EXPORT void name##_(const int *argument) { name(*argument); }

WITHOUT_ARGUMENT(double, omp_get_wtime)
WITHOUT_ARGUMENT(double, omp_get_wtick)
WITHOUT_ARGUMENT(int, omp_get_active_level)
WITHOUT_ARGUMENT(int, omp_get_cancellation)
WITHOUT_ARGUMENT(int, omp_get_default_device)
WITHOUT_ARGUMENT(int, omp_get_dynamic)
WITHOUT_ARGUMENT(int, omp_get_level)
WITHOUT_ARGUMENT(int, omp_get_max_active_levels)
WITHOUT_ARGUMENT(int, omp_get_max_task_priority)
WITHOUT_ARGUMENT(int, omp_get_max_threads)
WITHOUT_ARGUMENT(int, omp_get_nested)
WITHOUT_ARGUMENT(int, omp_get_num_devices)
WITHOUT_ARGUMENT(int, omp_get_num_places)
WITHOUT_ARGUMENT(int, omp_get_num_procs)
WITHOUT_ARGUMENT(int, omp_get_num_teams)
WITHOUT_ARGUMENT(int, omp_get_num_threads)
WITHOUT_ARGUMENT(int, omp_get_place_num)
WITHOUT_ARGUMENT(int, omp_get_proc_bind)
WITHOUT_ARGUMENT(int, omp_get_supported_active_levels)
WITHOUT_ARGUMENT(int, omp_get_team_num)
WITHOUT_ARGUMENT(int, omp_get_thread_limit)
WITHOUT_ARGUMENT(int, omp_get_thread_num)
WITHOUT_ARGUMENT(int, omp_in_final)
WITHOUT_ARGUMENT(int, omp_in_parallel)
WITHOUT_ARGUMENT(int, omp_is_initial_device)
WITH_ARGUMENT(int, omp_get_ancestor_thread_num)
WITH_ARGUMENT(int, omp_get_team_size)
SETTING(omp_set_dynamic)
SETTING(omp_set_max_active_levels)
SETTING(omp_set_nested)
SETTING(omp_set_num_threads)

void omp_set_schedule(unsigned kind, int chunk);
void omp_get_schedule(unsigned *kind, int *chunk);
EXPORT void omp_set_schedule_(const unsigned *kind, const int *chunk) { omp_set_schedule(*kind, *chunk); }
EXPORT void omp_get_schedule_(unsigned *kind, int *chunk) { omp_get_schedule(kind, chunk); }
