#pragma once

// Before any thread sets allocates_shared.
void malloc_init(void);

// Gives private memory from now on to the library that has this function, too.
void malloc_keep_private(const void *function);
