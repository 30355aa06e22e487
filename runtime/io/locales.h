// Gives every rank the locale that the program sets, since sprintf, strtod and string streams run where they are
// called.
#pragma once

#include <stdbool.h>

// Like setlocale, for any thread of the job. False if rank 0 has no such locale.
bool locales_set(int category, const char *name);
