// The codecs of other projects are loaded when they are first needed, so that only those who use one must have it.
#pragma once

#include <dlfcn.h>
#include <stddef.h>

// Where Outgrow's set-up puts what it installs without root.
#ifndef INSTALLED_LIBRARIES
#define INSTALLED_LIBRARIES "/usr/local/lib"
#endif

static inline void *open_either(const char *name, const char *path) {
    void *library = dlopen(name, RTLD_NOW);
    return library != NULL ? library : dlopen(path, RTLD_NOW);
}

// Null if it is not installed.
#define OPEN_CODEC(name) open_either(name, INSTALLED_LIBRARIES "/" name)
