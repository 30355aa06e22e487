// A call that moves data, whatever its shape.
#pragma once

#include "netcdf/variable.h"

// As the program gave them. A missing start is the first corner, and a missing count reaches to the last.
struct arguments {
    bool writing;
    nc_type type; // in memory; NC_NAT for the variable's own
    const size_t *start, *count;
    const ptrdiff_t *stride, *map;
    void *buffer;
};

struct request {
    bool writing;
    nc_type type;
    int rank;
    size_t start[MAX_DIMENSIONS], count[MAX_DIMENSIONS];
    ptrdiff_t stride[MAX_DIMENSIONS], map[MAX_DIMENSIONS]; // the map counts elements of the buffer
    char *buffer;                                          // null to write `value` everywhere
    char value[8];
};

// A part of a request, in its own indices.
struct box {
    size_t first[MAX_DIMENSIONS], count[MAX_DIMENSIONS];
};

// False if it is empty, or if the library would refuse it or might.
bool request_make(const struct variable *variable, const struct arguments *arguments, struct request *request);

size_t request_elements(const struct request *request);

// The variable's last index that it reaches in a dimension.
size_t request_last(const struct request *request, int dimension);

// Whether it takes in all of each index of the first dimension from its first to its last.
bool request_is_solid(const struct request *request, const struct variable *variable);

size_t box_elements(const struct request *request, const struct box *box);
char *box_address(const struct request *request, const struct box *box);
bool box_is_contiguous(const struct request *request, const struct box *box);

// Copies from the buffer to `packed` for a write, and back for a read.
void box_copy(const struct request *request, const struct box *box, char *packed);

// Has the library move a box, which may be empty.
int box_move(int ncid, int variable, const struct request *request, const struct box *box, void *packed);
