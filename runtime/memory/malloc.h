#pragma once

// Before any thread sets allocates_shared.
void malloc_init(void);
