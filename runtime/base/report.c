#include "base/report.h"

#include "base/job.h"
#include "base/units.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

struct job job = {.rank = 0, .ranks = 1};

enum { LINE_BYTES = 2048 };

// One write, so that lines from several ranks do not mingle.
__attribute__((format(printf, 2, 0))) static void emit(const char *prefix, const char *format, va_list arguments) {
    char line[LINE_BYTES];
    size_t used = (size_t)snprintf(line, sizeof line, "%s", prefix);
    used += (size_t)vsnprintf(line + used, sizeof line - used, format, arguments);
    used = min_size(used, sizeof line - 1);
    line[used++] = '\n';
    int saved_errno = errno;
    long count = 1;
    for (size_t done = 0; done < used && count > 0; done += (size_t)count) {
        count = TEMP_FAILURE_RETRY(syscall(SYS_write, STDERR_FILENO, line + done, used - done)); // not on rank 0
    }
    errno = saved_errno;
}

void report_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit("", format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    char prefix[48];
    snprintf(prefix, sizeof prefix, "outgrow: error on rank %d: ", job.rank);
    va_list arguments;
    va_start(arguments, format);
    emit(prefix, format, arguments);
    va_end(arguments);
    _exit(1);
}

// In whole numbers, since the program may have set a locale with a decimal comma.
struct size_text size_text(size_t bytes) {
    size_t unit = bytes >= GIB ? GIB : MIB;
    size_t tenths = (bytes / unit * 10) + (((bytes % unit * 10) + (unit / 2)) / unit);
    struct size_text result;
    snprintf(result.text, sizeof result.text, "%zu.%zu %s", tenths / 10, tenths % 10, unit == GIB ? "GiB" : "MiB");
    return result;
}
