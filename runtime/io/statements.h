#pragma once

#include <stdbool.h>

// Whether the calling thread is inside a Fortran I/O statement, or has locked a stream.
bool statement_is_open(void);
