// Replaces a function of netCDF's. The call is made on rank 0, one at a time, by a handler.
//
// On x86-64 each of them can be called as a function of eight words and a floating-point number, whatever it declares.
#pragma once

#include "netcdf/library.h"

#include <stdint.h>

struct call {
    struct replacement *replacement;
    intptr_t words[8];
    double real;
    int64_t status;
};

struct replacement {
    const char *name;
    int (*handle)(struct call *call);
    int detail; // for the handler
    void *_Atomic original;
};

#define REPLACE(name, handler, detail)                                                                                 \
    INTERPOSE int replaced_##name(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t,      \
                                  double) __asm__(#name);                                                              \
    int replaced_##name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f, intptr_t g,            \
                        intptr_t h, double real) {                                                                     \
        static struct replacement replacement = {#name, handler, detail, NULL};                                        \
        return call_make(&(struct call){&replacement, {a, b, c, d, e, f, g, h}, real, 0});                             \
    }

// The suffixes of the typed functions, with the netCDF type that each has in memory.
#define FOR_EACH_TYPE(apply)                                                                                           \
    apply(_text, NC_CHAR) apply(_schar, NC_BYTE) apply(_uchar, NC_UBYTE) apply(_ubyte, NC_UBYTE)                       \
        apply(_short, NC_SHORT) apply(_ushort, NC_USHORT) apply(_int, NC_INT) apply(_uint, NC_UINT)                    \
            apply(_long, NC_INT64) apply(_longlong, NC_INT64) apply(_ulonglong, NC_UINT64) apply(_float, NC_FLOAT)     \
                apply(_double, NC_DOUBLE) apply(_string, NC_STRING) apply(, NC_NAT)

int call_make(struct call *call);

// For handlers. The first calls the library's function. The second makes the file serial before that, if the first
// argument names one.
int call_original(const struct call *call);
int call_serially(struct call *call);

// Ends the program once the handler has returned.
void call_abort_afterwards(void);

// Around what uses the library outside a handler.
void call_enter_library(void);
void call_leave_library(void);
