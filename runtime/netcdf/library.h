// The netCDF library that the program has loaded.
#pragma once

#include "base/job.h"

#include <stdbool.h>
#include <stdio.h>

#include <netcdf.h>
#include <netcdf_filter.h>

// While this is set, the calling thread's calls of netCDF go straight to the library.
extern PER_THREAD bool in_library;

// Sets that. netCDF turns off HDF5's own reports for the first thread only, so this does it for the others.
void library_enter(void);

// False if it is linked statically. Nothing is replaced then.
bool library_load(void);

// A function of netCDF or of a library that it needs, such as its HDF5. Null if there is none.
void *library_symbol(const char *name);

// As nc_set_default_format has set it.
int library_default_format(void);

// Whether it can use this job's MPI for netCDF-4 files, or else for the classic formats.
bool library_is_parallel(bool hdf5);
