#pragma once

#include <dlfcn.h>

// The C library's own version of a function that the runtime replaces.
#define ORIGINAL(name)                                                                                                 \
    __extension__({                                                                                                    \
        static __typeof__(name) *_Atomic found;                                                                        \
        if (found == NULL) {                                                                                           \
            found = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                                       \
        }                                                                                                              \
        found;                                                                                                         \
    })
