// What the environment asks for. Rank 0 reads it, and every rank gets a copy.
#pragma once

#include "base/counter_choice.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum page_backend_choice { PAGES_AUTOMATIC, PAGES_USERFAULTFD, PAGES_MPROTECT };

// The kinds have the numbers of omp_sched_t.
struct loop_schedule {
    enum { KIND_STATIC = 1, KIND_DYNAMIC, KIND_GUIDED, KIND_AUTO } kind;
    int chunk;
    bool monotonic;
};

enum netcdf_check { CHECK_STATUS, CHECK_MISSING, CHECK_UNCLOSED, CHECK_BUFFER, NETCDF_CHECKS };
enum type_check { CHECK_TYPE, CHECK_EXTENT, CHECK_SIGNATURE, TYPE_CHECKS };
enum reaction { CHECK_WARNS, CHECK_ABORTS, CHECK_IS_OFF };

extern const char *const type_check_names[TYPE_CHECKS];

// Zero stands for "not given".
struct settings {
    size_t memory_bytes;
    size_t stack_bytes;
    int team;
    int threads_per_rank, thread_limit_per_rank;
    struct loop_schedule schedule;
    enum page_backend_choice pages;
    enum { SMALL_REGIONS_AUTOMATIC, SMALL_REGIONS_SPREAD, SMALL_REGIONS_GATHER } small_regions;
    enum { OVERLAP_AUTOMATIC, OVERLAP_ALWAYS, OVERLAP_NEVER } overlap;
    bool ignore_footprints, check_footprints;
    char metrics_path[PATH_MAX], trace_directory[PATH_MAX];
    size_t trace_bytes;
    struct counter_choice counters[HARDWARE_COUNTERS];
    char checkpoint_directory[PATH_MAX], local_directory[PATH_MAX];
    double checkpoint_seconds, link_seconds;
    const char *compression_rules; // valid on rank 0 only
    size_t netcdf_small_bytes;
    bool upgrade_netcdf;
    enum reaction netcdf_checks[NETCDF_CHECKS], type_checks[TYPE_CHECKS];
    bool checks_types_alone;
    char type_report_path[PATH_MAX];
};

extern struct settings settings;

static inline bool checkpoints_are_on(void) { return settings.checkpoint_directory[0] != '\0'; }

// Reads NAME=VALUE entries. On a mistake it explains it on standard error and returns false.
bool settings_read(char *const *environment, struct settings *into);
