#include "os/machine.h"

#include "base/units.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The number after `label` at the start of a line, or SIZE_MAX.
static size_t read_number(const char *path, const char *label) {
    size_t number = SIZE_MAX;
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return number;
    }
    char line[256];
    while (number == SIZE_MAX && fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *end = NULL;
            size_t parsed = strtoul(line + strlen(label), &end, 10);
            number = end > line + strlen(label) ? parsed : SIZE_MAX;
        }
    }
    fclose(file);
    return number;
}

// Shortens `group` as it climbs to the root.
static size_t tightest_limit(const char *root, char *group, const char *limit_file) {
    size_t limit = SIZE_MAX;
    for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s%s/%s", root, group, limit_file);
        limit = min_size(limit, read_number(path, ""));
    }
    return limit;
}

size_t machine_memory_bytes(void) {
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL) {
        return bytes;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups) != NULL) {
        char *version_1 = strstr(line, ":memory:");
        if (version_1 != NULL) {
            char *group = version_1 + strlen(":memory:");
            bytes = min_size(bytes, tightest_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        } else if (strncmp(line, "0::", 3) == 0) {
            bytes = min_size(bytes, tightest_limit("/sys/fs/cgroup", line + 3, "memory.max"));
        }
    }
    fclose(groups);
    return bytes;
}

size_t machine_peak_resident_bytes(void) {
    size_t kibibytes = read_number("/proc/self/status", "VmHWM:");
    return kibibytes == SIZE_MAX ? 0 : kibibytes * KIB;
}

double machine_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}
