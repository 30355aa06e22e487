#pragma once

#include <dlfcn.h>
#include <stddef.h>

static inline void *original_symbol(void *_Atomic *found, const char *name) {
    if (*found == NULL) {
        *found = dlsym(RTLD_NEXT, name);
    }
    return *found;
}

// The C library's own version of a function that the runtime replaces.
#define ORIGINAL(name)                                                                                                 \
    __extension__({                                                                                                    \
        static void *_Atomic found;                                                                                    \
        (__typeof__(name) *)original_symbol(&found, #name);                                                            \
    })
