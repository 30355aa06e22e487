#include "base/settings.h"

#include "base/job.h"
#include "base/report.h"
#include "base/rules.h"
#include "base/sizes.h"
#include "base/units.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct settings settings;

enum { MOST_THREADS = 1 << 20 };

// `terminators` are the characters that may follow the number.
static bool parse_count(const char *text, long most, const char *terminators, int *count) {
    char *after = NULL;
    long number = strtol(text, &after, 10);
    *count = (int)number;
    return number >= 1 && number <= most && strchr(terminators, *skip_blanks(after)) != NULL;
}

static bool read_memory(const char *value, struct settings *into) { return size_read(value, 1, &into->memory_bytes); }
static bool read_stack(const char *value, struct settings *into) { return size_read(value, KIB, &into->stack_bytes); }
static bool read_team(const char *value, struct settings *into) {
    return parse_count(value, MOST_THREADS, "", &into->team);
}

// Later entries of the list are for nested regions, which have one thread.
static bool read_threads(const char *value, struct settings *into) {
    return parse_count(value, MAX_THREADS_PER_RANK, ",", &into->threads_per_rank);
}

static bool read_thread_limit(const char *value, struct settings *into) {
    return parse_count(value, INT_MAX, "", &into->thread_limit_per_rank);
}

// Skips it and the blanks around it. OpenMP's settings may be in any case.
static bool take_keyword(const char **text, const char *keyword) {
    const char *start = skip_blanks(*text);
    bool found = strncasecmp(start, keyword, strlen(keyword)) == 0;
    *text = found ? skip_blanks(start + strlen(keyword)) : *text;
    return found;
}

static bool read_schedule(const char *value, struct settings *into) {
    static const char *const kinds[] = {"static", "dynamic", "guided", "auto"};
    into->schedule.monotonic = take_keyword(&value, "monotonic");
    if ((into->schedule.monotonic || take_keyword(&value, "nonmonotonic")) && !take_keyword(&value, ":")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (take_keyword(&value, kinds[i])) {
            into->schedule.kind = KIND_STATIC + (int)i;
            return *value == '\0' || (*value == ',' && parse_count(value + 1, INT_MAX, "", &into->schedule.chunk));
        }
    }
    return false;
}

static bool read_path(const char *value, char into[PATH_MAX]) {
    return snprintf(into, PATH_MAX, "%s", value) < PATH_MAX;
}

static bool read_metrics(const char *value, struct settings *into) { return read_path(value, into->metrics_path); }
static bool read_local(const char *value, struct settings *into) { return read_path(value, into->local_directory); }

static bool read_trace(const char *value, struct settings *into) { return read_path(value, into->trace_directory); }
static bool read_trace_limit(const char *value, struct settings *into) {
    return size_read(value, 1, &into->trace_bytes);
}
static bool read_counters(const char *value, struct settings *into) {
    return counter_choices_read(value, into->counters);
}

static bool read_checkpoint(const char *value, struct settings *into) {
    return read_path(value, into->checkpoint_directory);
}

static bool parse_seconds(const char *text, double *seconds) {
    char *after = NULL;
    *seconds = real_read(text, &after);
    return *seconds > 0 && *seconds < 1e9 && *after == '\0';
}

static bool read_checkpoint_seconds(const char *value, struct settings *into) {
    return parse_seconds(value, &into->checkpoint_seconds);
}

static bool read_link_seconds(const char *value, struct settings *into) {
    return parse_seconds(value, &into->link_seconds);
}

static bool read_pages(const char *value, struct settings *into) {
    into->pages = strcmp(value, "mprotect") == 0 ? PAGES_MPROTECT : PAGES_USERFAULTFD;
    return into->pages == PAGES_MPROTECT || strcmp(value, "userfaultfd") == 0;
}

static bool read_footprints(const char *value, struct settings *into) {
    into->ignore_footprints = strcmp(value, "off") == 0;
    into->check_footprints = strcmp(value, "check") == 0;
    return into->ignore_footprints || into->check_footprints || strcmp(value, "on") == 0;
}

static bool read_small_regions(const char *value, struct settings *into) {
    into->small_regions = strcmp(value, "spread") == 0   ? SMALL_REGIONS_SPREAD
                          : strcmp(value, "gather") == 0 ? SMALL_REGIONS_GATHER
                                                         : SMALL_REGIONS_AUTOMATIC;
    return into->small_regions != SMALL_REGIONS_AUTOMATIC || strcmp(value, "auto") == 0;
}

static bool read_overlap(const char *value, struct settings *into) {
    into->overlap = strcmp(value, "always") == 0  ? OVERLAP_ALWAYS
                    : strcmp(value, "never") == 0 ? OVERLAP_NEVER
                                                  : OVERLAP_AUTOMATIC;
    return into->overlap != OVERLAP_AUTOMATIC || strcmp(value, "auto") == 0;
}

static bool read_rules(const char *value, struct settings *into) {
    into->compression_rules = value;
    return rules_check("OUTGROW_COMPRESS", value);
}

static bool read_netcdf_small(const char *value, struct settings *into) {
    return size_read(value, 1, &into->netcdf_small_bytes);
}

static bool read_netcdf_format(const char *value, struct settings *into) {
    into->upgrade_netcdf = strcmp(value, "netcdf4") == 0;
    return into->upgrade_netcdf || strcmp(value, "keep") == 0;
}

// Skips the word that the text starts with, and returns its index, or else `count`.
static size_t take_word(const char **text, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && strncmp(*text, words[index], strlen(words[index])) != 0) {
        index++;
    }
    *text += index < count ? strlen(words[index]) : 0;
    return index;
}

// Such as "abort,missing=off". The list may also have the word "alone".
static bool read_reactions(const char *value, const char *const *checks, size_t count, enum reaction *into,
                           bool *alone) {
    static const char *const reactions[] = {"warn", "abort", "off"};
    do {
        value = skip_blanks(value + (*value == ','));
        if (take_word(&value, (const char *[]){"alone"}, 1) == 0) {
            *alone = true;
        } else {
            size_t named = take_word(&value, checks, count);
            bool assigns = named == count || take_word(&value, (const char *[]){"="}, 1) == 0;
            size_t reaction = take_word(&value, reactions, COUNT_OF(reactions));
            if (!assigns || reaction == COUNT_OF(reactions)) {
                return false;
            }
            for (size_t check = 0; check < count; check++) {
                into[check] = named == check || named == count ? reaction : into[check];
            }
        }
        value = skip_blanks(value);
    } while (*value == ',');
    return *value == '\0';
}

static bool read_netcdf_checks(const char *value, struct settings *into) {
    static const char *const checks[NETCDF_CHECKS] = {"status", "missing", "unclosed", "buffer"};
    bool alone = false;
    return read_reactions(value, checks, NETCDF_CHECKS, into->netcdf_checks, &alone) && !alone;
}

const char *const type_check_names[TYPE_CHECKS] = {"type", "extent", "signature"};

static bool read_type_checks(const char *value, struct settings *into) {
    return read_reactions(value, type_check_names, TYPE_CHECKS, into->type_checks, &into->checks_types_alone);
}

static bool read_type_report(const char *value, struct settings *into) {
    return read_path(value, into->type_report_path);
}

static const struct setting {
    const char *name;
    bool (*read)(const char *value, struct settings *into); // null: only the outgrow command reads it
    const char *expected;                                   // null: `read` explains a mistake itself
} known[] = {
    {"OUTGROW_MEMORY", read_memory, "a size such as 512M or 4G"},
    {"OUTGROW_TEAM", read_team, "a number of threads from 1 to 1048576"},
    {"OUTGROW_METRICS", read_metrics, "the name of a file"},
    {"OUTGROW_TRACE", read_trace, "the name of a directory"},
    {"OUTGROW_TRACE_LIMIT", read_trace_limit, "a size such as 4G"},
    {"OUTGROW_COUNTERS", read_counters, COUNTER_CHOICES_EXPECTED},
    {"OUTGROW_PAGES", read_pages, "userfaultfd or mprotect"},
    {"OUTGROW_FOOTPRINTS", read_footprints, "on, off or check"},
    {"OUTGROW_SMALL_REGIONS", read_small_regions, "auto, spread or gather"},
    {"OUTGROW_OVERLAP", read_overlap, "auto, always or never"},
    {"OUTGROW_LINK_TIMEOUT", read_link_seconds, "a number of seconds, such as 300"},
    {"OUTGROW_COMPRESS", read_rules, NULL},
    {"OUTGROW_NETCDF_SMALL", read_netcdf_small, "a size such as 2M"},
    {"OUTGROW_NETCDF_FORMAT", read_netcdf_format, "keep or netcdf4"},
    {"OUTGROW_NETCDF_CHECKS", read_netcdf_checks,
     "warn, abort or off, or a list such as abort,missing=off; the checks are status, missing, unclosed and buffer"},
    {"OUTGROW_TYPE_CHECKS", read_type_checks,
     "warn, abort, off or alone, or a list such as abort,signature=off; the checks are type, extent and signature"},
    {"OUTGROW_TYPE_REPORT", read_type_report, "the name of a file"},
    {"OUTGROW_CHECKPOINT", read_checkpoint, "the name of a directory"},
    {"OUTGROW_CHECKPOINT_EVERY", read_checkpoint_seconds, "a number of seconds, such as 1800"},
    {"OUTGROW_LOCAL_STORAGE", read_local, "the name of a directory"},
    {"OMP_NUM_THREADS", read_threads, "a number of threads for each rank, from 1 to 1024"},
    {"OMP_THREAD_LIMIT", read_thread_limit, "a number of threads for each rank, 1 or more"},
    {"OMP_SCHEDULE", read_schedule, "static, dynamic, guided or auto, and perhaps a comma and a chunk size"},
    {"OMP_STACKSIZE", read_stack, "a size such as 64M"},
    {"OUTGROW_CACHE", NULL, NULL},
    {"OUTGROW_CLANG", NULL, NULL},
    {"OUTGROW_FLANG", NULL, NULL},
    {"OUTGROW_INSTALL", NULL, NULL},
    {"OUTGROW_JAVA", NULL, NULL},
    {"OUTGROW_LIBLLVM", NULL, NULL},
    {"OUTGROW_MPICC", NULL, NULL},
    {"OUTGROW_MPIRUN", NULL, NULL},
    {"OUTGROW_NC_CONFIG", NULL, NULL},
};

enum { NAME_LIMIT = 64 };

static size_t edit_distance(const char *a, const char *b) {
    size_t row[NAME_LIMIT + 1];
    size_t length = strlen(b);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; a[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (toupper((unsigned char)a[i]) != b[j - 1]);
            diagonal = row[j];
            row[j] = min_size(replaced, min_size(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

// A job script that was saved on Windows leaves a carriage return after each value.
static bool read_value(const struct setting *setting, const char *value, struct settings *into) {
    if (*value == '\0') {
        return true;
    }
    if (setting->expected == NULL) {
        return setting->read(value, into); // it keeps the pointer, and passes over blanks itself
    }
    char trimmed[PATH_MAX];
    size_t length = length_before_final_blanks(value);
    snprintf(trimmed, sizeof trimmed, "%.*s", (int)length, value);
    if (length >= sizeof trimmed) {
        report_line("outgrow: error: %s is too long. Give at most %zu bytes.", setting->name, sizeof trimmed - 1);
        return false;
    }
    bool valid = setting->read(trimmed, into);
    if (!valid) {
        report_line("outgrow: error: %s=%s is not valid. Give %s.", setting->name, trimmed, setting->expected);
    }
    return valid;
}

static bool read_entry(const char *name, const char *value, struct settings *into) {
    const struct setting *nearest = known;
    for (const struct setting *setting = known; setting < known + COUNT_OF(known); setting++) {
        if (strcmp(name, setting->name) == 0) {
            return setting->read == NULL || read_value(setting, skip_blanks(value), into);
        }
        if (edit_distance(name, setting->name) < edit_distance(name, nearest->name)) {
            nearest = setting;
        }
    }
    if (strncmp(name, "OUTGROW_", strlen("OUTGROW_")) != 0) {
        return true;
    }
    report_line("outgrow: error: %s is not a setting. Did you mean %s?", name, nearest->name);
    return false;
}

bool settings_read(char *const *environment, struct settings *into) {
    bool valid = true;
    for (; *environment != NULL; environment++) {
        const char *equals = strchr(*environment, '=');
        if (equals != NULL) {
            char name[NAME_LIMIT];
            snprintf(name, sizeof name, "%.*s", (int)(equals - *environment), *environment);
            valid &= read_entry(name, equals + 1, into);
        }
    }
    return valid;
}
