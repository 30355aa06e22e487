// What moving a variable's data needs to know about it. Ids here are the library's unless they say otherwise.
#pragma once

#include "base/rules.h"
#include "netcdf/file.h"

struct variable {
    int ncid; // the program's
    int id;
    nc_type type;
    int rank;
    size_t shape[MAX_DIMENSIONS], chunk[MAX_DIMENSIONS]; // a chunk is all ones unless there are filters
    size_t chunk_bytes;                                  // also without filters; zero if it has no chunks
    bool unlimited[MAX_DIMENSIONS];
    size_t filter_count;
    unsigned filters[2 * MAX_FILTERS];
    bool bit_groomed;
    bool independent;    // its rule asks for that access
    bool shareable;      // all ranks may write it at once
    bool filled;         // values that are never written must read as the fill value
    char fill_value[8];  // in its own type
    struct buffer debts; // see fills.h
};

// False for a bad id, a type that is neither number nor text, and too many dimensions or filters.
bool variable_describe(const struct file *file, int ncid, int id, struct variable *variable);

// Its name after those of its groups, such as /ocean/salt.
struct path_text variable_path(int ncid, int id);

// One step along the unlimited dimensions.
size_t variable_record_bytes(const struct variable *variable);
bool variable_is_unlimited(const struct variable *variable);

// Zero for strings and the program's own types.
size_t type_bytes(nc_type type);

bool dimension_is_unlimited(int ncid, int id);

// Lists a group and all those inside it, each before its children.
void groups_list(int ncid, struct buffer *ncids);
