// Messages to the user. They go straight to standard error, take no lock, and are safe in a signal handler.
#pragma once

#include <stddef.h>

// Prints a line as it is.
void report_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints an error and ends this rank with status 1, upon which the launcher ends the job.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Guards an invariant of the runtime, in every build: stopping is better than a wrong answer.
#define REQUIRE(condition)                                                                                             \
    ((condition) ? (void)0 : fail("internal fault at %s:%d: %s. Please report it.", __FILE__, __LINE__, #condition))

struct size_text {
    char text[24];
};

// "1.5 GiB"
struct size_text size_text(size_t bytes);
