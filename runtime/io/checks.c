#include "io/checks.h"

#include "base/buffer.h"
#include "base/fortran_array.h"
#include "io/delegate.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

PER_THREAD struct call_site call_site;

static bool is_new(enum netcdf_check check, const char *place) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct buffer reported[NETCDF_CHECKS];
    pthread_mutex_lock(&lock);
    bool found = false;
    for (size_t i = 0; i < BUFFER_COUNT(&reported[check], const char *); i++) {
        found |= BUFFER_ITEMS(&reported[check], const char *)[i] == place;
    }
    if (!found) {
        BUFFER_PUSH(&reported[check], const char *, place);
    }
    pthread_mutex_unlock(&lock);
    return !found;
}

bool check_fails(enum netcdf_check check, const char *place, const char *format, ...) {
    if (settings.netcdf_checks[check] == CHECK_IS_OFF || !is_new(check, place)) {
        return false;
    }
    char finding[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    bool aborts = settings.netcdf_checks[check] == CHECK_ABORTS;
    report_line("outgrow: %s: %s: %s", aborts ? "error" : "warning", place == NULL ? "in a library" : place, finding);
    return aborts;
}

static void exit_with_failure(void *unused) {
    (void)unused;
    exit(1);
}

void checks_abort(void) { outgrow_call_on_first_rank(exit_with_failure, &(int64_t){0}, sizeof(int64_t)); }

EXPORT void outgrow_netcdf_before(const char *place, size_t buffer_bytes) {
    call_site = (struct call_site){place, buffer_bytes, 0};
}

// An assumed-size array has a negative extent.
EXPORT size_t outgrow_netcdf_array_bytes(const struct fortran_array *array) {
    size_t bytes = array->element_bytes;
    for (int i = 0; i < array->rank; i++) {
        if (array->dimensions[i].extent < 0) {
            return SIZE_MAX;
        }
        bytes *= (size_t)array->dimensions[i].extent;
    }
    return bytes;
}

// `ignoring` is the function's name if the program makes no use of its status. A function of the program's own may have
// a name like netCDF's, so the status counts only if the library gave it.
EXPORT void outgrow_netcdf_after(const char *ignoring, int32_t status) {
    struct call_site site = call_site;
    call_site = (struct call_site){0};
    if (ignoring == NULL || status == 0 || status != site.status) {
        return;
    }
    const char *(*explain)(int) = (const char *(*)(int))dlsym(RTLD_DEFAULT, "nc_strerror");
    if (check_fails(CHECK_STATUS, site.place, "%s failed (%s), and the program ignores it. Check the status.", ignoring,
                    explain(status))) {
        checks_abort();
    }
}
