// Where the data lies in a netCDF file of a classic format. The library does not tell, and reads zeros beyond the end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct classic_layout {
    size_t record_bytes;
    size_t end; // of the last value
    size_t variables;
    size_t *begins; // from malloc
};

// For a file that the library has open. The layout is complete if this returns true.
bool classic_is_truncated(const char *path, int ncid, struct classic_layout *layout);
