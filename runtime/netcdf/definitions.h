// The end of define mode, when all is known about the new variables and none is stored yet.
#pragma once

#include "netcdf/call.h"
#include "netcdf/file.h"

// Does what nc_enddef does, or what `call` of nc__enddef does if that is not null.
int definitions_end(struct file *file, const struct call *call);

// Before a call that ends define mode by itself in a netCDF-4 file.
int definitions_end_implicitly(struct file *file);

// Does what nc_close does, and frees the file.
int definitions_close(struct file *file);
