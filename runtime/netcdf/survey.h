// Looks over all the variables of a file before it is shared.
#pragma once

#include "netcdf/variable.h"

// Of all that gives an id its meaning. It also makes the library read now what it would otherwise read, collectively,
// when it is first asked.
uint64_t survey_digest(int file_id);

// Whether the variables would fit on the disk uncompressed, since sharing a netCDF-4 file allocates them all.
bool survey_finds_room(const struct file *file);

// Fills the file's list of variables, which sharing_end empties, and finds out whether the file must stay serial.
void survey_list_variables(struct file *file);

bool survey_finds_own_types(const struct file *file);
