// Writes fill values late, and only where no data has come, so that a large variable is not written twice.
//
// A variable's debts are the ranges of its first dimension that still lack them. There are none while a file is serial.
// PnetCDF fills no records, so those are owed too.
#pragma once

#include "netcdf/request.h"

// A scalar counts as one index.
void fills_owe_all(struct variable *variable);

// Before a write together: pays the debts that it would leave inside the indices it touches, and cancels the others
// there.
bool fills_prepare(struct file *file, struct variable *variable, const struct request *request);

// Pays all debts, together if the file is shared. Those that it cannot pay together remain.
int fills_pay_all(struct file *file);
