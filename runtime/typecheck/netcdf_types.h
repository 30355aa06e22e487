// netCDF's types as shapes, and the few functions that tell them. The program need not be linked with the library.
#pragma once

#include "typecheck/shape.h"

// As in netcdf.h.
enum { NETCDF_MOST_DIMENSIONS = 1024, NETCDF_NAME_BYTES = 257 };

__attribute__((weak, visibility("default"))) int nc_inq_var(int file, int variable, char *name, int *type, int *rank,
                                                            int *dimensions, int *attributes);
__attribute__((weak, visibility("default"))) int nc_inq_dimlen(int file, int dimension, size_t *length);
__attribute__((weak, visibility("default"))) int nc_inq_att(int file, int variable, const char *name, int *type,
                                                            size_t *length);

// These return a reference, or null. The first is for the end of a function's name, such as "float" or "real".
struct shape *netcdf_shape_named(const char *suffix, size_t length);
struct shape *netcdf_shape_of(int file, int type);
