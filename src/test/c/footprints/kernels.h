#pragma once

enum { SPACE_CELLS = 4096 };

extern double space[SPACE_CELLS];

extern const struct kernel {
    const char *name;
    void (*run)(void);
} kernels[];
