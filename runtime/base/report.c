#include "base/report.h"

#include "base/job.h"
#include "base/units.h"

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
    (void)!syscall(SYS_write, STDERR_FILENO, line, used); // write() would go to rank 0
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

struct size_text size_text(size_t bytes) {
    struct size_text result;
    if (bytes >= GIB) {
        snprintf(result.text, sizeof result.text, "%.1f GiB", (double)bytes / (double)GIB);
    } else {
        snprintf(result.text, sizeof result.text, "%.1f MiB", (double)bytes / (double)MIB);
    }
    return result;
}
