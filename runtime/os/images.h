// The executable and those of its shared libraries that Outgrow linked, with the places that the linker scripts marked.
#pragma once

#include "base/units.h"

struct image {
    struct range globals;
    uintptr_t initialised_end; // the globals from here on start as zeros
    struct range threadprivate;
    uintptr_t threadprivate_initialised_end;
    struct range constructors; // of a library
};

// The executable comes first, and a library before those that it needs.
extern const struct image *images;
extern size_t image_count;

void images_find(void);

void images_run_constructors(int argument_count, char **arguments, char **environment);
