#include "netcdf/service.h"

#include "base/units.h"
#include "io/checks.h"
#include "memory/malloc.h"
#include "netcdf/call.h"
#include "netcdf/definitions.h"
#include "netcdf/hdf5.h"
#include "netcdf/storage.h"

#define USUAL_SMALL_BYTES (2 * MIB)

static bool loaded;

void netcdf_load(void) {
    loaded = library_load();
    if (loaded) {
        hdf5_load();
    }
}

bool netcdf_accepts(const struct settings *wanted) { return !loaded || storage_accepts(wanted->compression_rules); }

void netcdf_init(void) {
    settings.netcdf_small_bytes = settings.netcdf_small_bytes > 0 ? settings.netcdf_small_bytes : USUAL_SMALL_BYTES;
    if (loaded && job.ranks > 1 && library_is_parallel(true)) {
        malloc_keep_private(library_symbol("H5open")); // it keeps what it allocates for the program's own calls
    }
}

// The library calls this at exit, before the files that the program left open have been finished.
int nc_finalize(void) { return NC_NOERR; }

bool netcdf_close_all(void) {
    if (!loaded || in_library) {
        return false;
    }
    call_enter_library();
    bool must_fail = false;
    for (struct file *file = file_next(NULL); file != NULL; file = file_next(NULL)) {
        if (file->writable) {
            must_fail |= check_fails(CHECK_UNCLOSED, file->place,
                                     "%s was never closed, so Outgrow closes it. Call nc_close or nf90_close.",
                                     file->given_path);
        }
        struct path_text path = path_of("%s", file->given_path);
        int status = definitions_close(file);
        if (status != NC_NOERR) {
            report_line("outgrow: error: %s is incomplete: %s", path.text, nc_strerror(status));
            must_fail = true;
        }
    }
    storage_report_unused_rules();
    hdf5_unload();
    call_leave_library();
    return must_fail;
}
