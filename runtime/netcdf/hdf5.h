// The HDF5 underneath netCDF-4.
//
// Ranks can write a dataset together only if its space is allocated before it is written, and netCDF has no call that
// asks for that in a serial file. So the functions by which it makes, opens and extends datasets are replaced.
#pragma once

#include "base/rules.h"
#include "netcdf/file.h"

struct dataset {
    uint64_t path_digest;
    bool is_variable;    // as opposed to a dimension without one
    bool is_allocated;   // or will be, whenever it grows
    bool is_for_sharing; // it was made so
    bool lacks_fill;     // it has just been made, and fills.c must do what HDF5 would have done
    unsigned filters[2 * MAX_FILTERS];
};

// Registers Outgrow's filters, and keeps HDF5 from closing down before the program's files are closed.
void hdf5_load(void);
void hdf5_unload(void);

// HDF5 crashes when it closes down after some failures.
void hdf5_note_failure(void);

bool hdf5_has_filter(unsigned id);

// Datasets that the library makes or opens from now on belong to this file, or to none.
void hdf5_watch(struct file *file, bool making_for_sharing);

// While this is not null, the records that an uncompressed dataset gains from `first` on are all about to be written.
struct overwrite {
    size_t first;
    const char *fill_value;
    size_t value_bytes;
};

extern const struct overwrite *hdf5_overwrite;

// All zeros if it is not known.
struct dataset hdf5_dataset(const struct file *file, const char *path);
void hdf5_note_filled(struct file *file);
