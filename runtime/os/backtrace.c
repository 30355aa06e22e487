#include "os/backtrace.h"

#include "base/report.h"
#include "os/layout.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#ifndef SYMBOLIZER
#define SYMBOLIZER "llvm-addr2line"
#endif

enum { MAX_FRAMES = 32, OPTIONS = 4 };

struct frames {
    uintptr_t origin;
    bool reached;
    struct range program;
    size_t count;
    char addresses[MAX_FRAMES][20];
};

static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *raw_frames) {
    struct frames *frames = raw_frames;
    uintptr_t address = _Unwind_GetIP(context);
    frames->reached |= address == frames->origin;
    if (frames->reached && range_holds(frames->program, address)) {
        // A return address lies just past its call, perhaps on the next line.
        snprintf(frames->addresses[frames->count++], sizeof frames->addresses[0], "%#lx",
                 address - (address != frames->origin));
    }
    return frames->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The symbolizer prints a function and a place for each frame. Outgrow's own frames have no place, and are left out.
static bool print_symbolized(FILE *answers) {
    bool printed = false;
    char function[512];
    char place[PATH_MAX];
    while (fgets(function, sizeof function, answers) != NULL && fgets(place, sizeof place, answers) != NULL) {
        function[strcspn(function, "\n")] = '\0';
        place[strcspn(place, "\n")] = '\0';
        char *discriminator = strstr(place, " (discriminator");
        if (discriminator != NULL) {
            *discriminator = '\0';
        }
        const char *line = strrchr(place, ':');
        if (line != NULL && line[1] >= '1' && line[1] <= '9') {
            char *outlined = strstr(function, ".omp_outlined");
            if (outlined != NULL) {
                *outlined = '\0';
            }
            report_line("    at %s in %s%s", place, outlined == NULL ? "" : "a parallel region of ", function);
            printed = true;
        }
    }
    return printed;
}

static bool symbolize(char *symbolizer, char *program, struct frames *frames) {
    char *arguments[OPTIONS + MAX_FRAMES + 1] = {symbolizer, "-fiC", "-e", program};
    for (size_t i = 0; i < frames->count; i++) {
        arguments[OPTIONS + i] = frames->addresses[i];
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    bool started = posix_spawnp(&child, symbolizer, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *answers = fdopen(ends[0], "r");
    if (answers == NULL) {
        return false;
    }
    bool printed = started && print_symbolized(answers);
    fclose(answers);
    if (started) {
        waitpid(child, NULL, 0);
    }
    return printed;
}

void backtrace_report(uintptr_t origin) {
    struct frames frames = {.origin = origin, .program = layout_file_around((uintptr_t)backtrace_report)};
    _Unwind_Backtrace(collect, &frames);
    char program[PATH_MAX] = "";
    if (frames.count == 0 || readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
        symbolize(SYMBOLIZER, program, &frames) || symbolize("addr2line", program, &frames)) {
        return;
    }
    for (size_t i = 0; i < frames.count; i++) {
        report_line("    at %s", frames.addresses[i]);
    }
    report_line("For source lines, build with -g and give these addresses to addr2line -fi -e %s", program);
}
