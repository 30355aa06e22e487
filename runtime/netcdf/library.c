#include "netcdf/library.h"

#include "io/descriptors.h"

#include <dlfcn.h>
#include <stdint.h>

PER_THREAD bool in_library;

static void *library;

bool library_load(void) {
    Dl_info found;
    void *function = dlsym(RTLD_NEXT, "nc_open");
    library = function != NULL && dladdr(function, &found) ? dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    return library != NULL;
}

void *library_symbol(const char *name) { return dlsym(library != NULL ? library : RTLD_NEXT, name); }

void library_enter(void) {
    static PER_THREAD bool silenced;
    in_library = library_has_files = true;
    int (*set_reporter)(int64_t, void *, void *) =
        silenced ? NULL : (int (*)(int64_t, void *, void *))library_symbol("H5Eset_auto2");
    if (set_reporter != NULL) {
        set_reporter(0, NULL, NULL);
    }
    silenced = true;
}

int library_default_format(void) {
    int format = NC_FORMAT_CLASSIC;
    nc_set_default_format(NC_FORMAT_CLASSIC, &format);
    nc_set_default_format(format, NULL);
    return format;
}

bool library_is_parallel(bool hdf5) {
    return library_symbol(hdf5 ? "H5Pset_fapl_mpio" : "ncmpi_open") != NULL &&
           library_symbol("PMPI_Init") == dlsym(RTLD_NEXT, "PMPI_Init");
}
