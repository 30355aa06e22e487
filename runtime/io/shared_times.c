// What the compiler calls for localtime, gmtime, asctime and ctime. Theirs return a variable of the C library, which on
// another rank would hold something else.
#include "memory/arena.h"

#include <time.h>

static SHARED struct tm calendar;
static SHARED char text[32];

EXPORT struct tm *outgrow_localtime(const time_t *time) {
    tzset();
    return localtime_r(time, &calendar);
}

EXPORT struct tm *outgrow_gmtime(const time_t *time) { return gmtime_r(time, &calendar); }

// NOLINTNEXTLINE(bugprone-unsafe-functions): it is what the program asked for
EXPORT char *outgrow_asctime(const struct tm *time) { return asctime_r(time, text); }
EXPORT char *outgrow_ctime(const time_t *time) {
    return outgrow_localtime(time) == NULL ? NULL : outgrow_asctime(&calendar);
}
