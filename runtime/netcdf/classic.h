// Notices that a file in a classic format has been cut short. netCDF would read zeros for what is missing.
#pragma once

#include "netcdf/request.h"

// After nc_open. Leaves the file's offsets empty if it is whole.
void classic_examine(struct file *file);

// For a file that has offsets: whether the request reads beyond its end.
bool classic_is_missing(const struct file *file, const struct variable *variable, const struct request *request);
