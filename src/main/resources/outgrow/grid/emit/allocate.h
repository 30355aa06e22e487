#ifndef GRID_ALLOCATE
#define GRID_ALLOCATE
static inline void grid_require(const void *field, const char *name) {
    extern int(dprintf)(int, const char *, ...);
    extern void exit(int);
    if (field == 0) {
        (dprintf)(2, "There is no memory for the field %s. Use a smaller grid, or more nodes.\n", name);
        exit(1);
    }
}
#endif
