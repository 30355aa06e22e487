// The parallel handles that every rank has of a shared file.
#pragma once

#include "netcdf/file.h"

// An outcome is zero, the error number of a write, or one of these.
enum { REFUSED = -1, NOT_SEEN = -2 };

// On rank 0, for all. They return an outcome.
int handles_open(const struct file *file, int mode);
int handles_close(const struct file *file);

// The rest is for any rank.

// The parallel handle's id for the group that has this id in the serial one.
int handles_id(int ncid);

// Room for a piece of a transfer, which is kept until a file is closed.
extern struct buffer handles_staging;
