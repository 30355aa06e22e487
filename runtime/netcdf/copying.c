// nc_copy_var, made of the calls that a program would make. So rules apply to the copy, and all ranks move its data.
#include "base/job.h"
#include "base/units.h"
#include "io/checks.h"
#include "netcdf/library.h"

#include <stdlib.h>

#define SLAB_BYTES_FOR_A_RANK (64 * MIB)

struct original {
    int file, id;
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int rank, attributes;
    int dimensions[NC_MAX_VAR_DIMS];
};

static bool fits_format(const struct original *original, int to) {
    int from_format = 0;
    int to_format = 0;
    nc_inq_format(original->file, &from_format);
    nc_inq_format(to, &to_format);
    return original->type <= NC_DOUBLE || from_format != NC_FORMAT_NETCDF4 || to_format == NC_FORMAT_NETCDF4 ||
           to_format == NC_FORMAT_NETCDF4_CLASSIC;
}

static int define_copy(const struct original *original, int to, int *id) {
    char name[NC_MAX_NAME + 1];
    int dimensions[NC_MAX_VAR_DIMS];
    int status = fits_format(original, to) ? NC_NOERR : NC_ENOTNC4;
    for (int i = 0; i < original->rank && status == NC_NOERR; i++) {
        status = nc_inq_dimname(original->file, original->dimensions[i], name);
        status = status != NC_NOERR ? status : nc_inq_dimid(to, name, &dimensions[i]);
    }
    status = status != NC_NOERR ? status : nc_redef(to);
    if (status == NC_NOERR || status == NC_EINDEFINE) {
        status = nc_def_var(to, original->name, original->type, original->rank, dimensions, id);
    }
    for (int i = 0; i < original->attributes && status == NC_NOERR; i++) {
        status = nc_inq_attname(original->file, original->id, i, name);
        status = status != NC_NOERR ? status : nc_copy_att(original->file, original->id, name, to, *id);
    }
    return status != NC_NOERR ? status : nc_enddef(to);
}

// In slabs along the first dimension.
static int copy_values(const struct original *original, int to, int id) {
    size_t start[NC_MAX_VAR_DIMS] = {0};
    size_t count[NC_MAX_VAR_DIMS] = {1};
    size_t slice_bytes = 0;
    int status = nc_inq_type(original->file, original->type, NULL, &slice_bytes);
    for (int i = 0; i < original->rank && status == NC_NOERR; i++) {
        status = nc_inq_dimlen(original->file, original->dimensions[i], &count[i]);
        slice_bytes *= i > 0 ? count[i] : 1;
    }
    size_t slices = count[0];
    if (status != NC_NOERR || slices == 0 || slice_bytes == 0) {
        return status;
    }
    size_t at_once = min_size(slices, max_size((size_t)job.ranks * SLAB_BYTES_FOR_A_RANK / slice_bytes, 1));
    void *values = malloc(at_once * slice_bytes);
    status = values == NULL ? NC_ENOMEM : NC_NOERR;
    while (start[0] < slices && status == NC_NOERR) {
        count[0] = min_size(at_once, slices - start[0]);
        status = nc_get_vara(original->file, original->id, start, count, values);
        status = status != NC_NOERR ? status : nc_put_vara(to, id, start, count, values);
        if (status == NC_EEDGE && at_once > 1) { // the library copies the slices that fit
            at_once = 1;
            status = NC_NOERR;
        } else {
            start[0] += count[0];
        }
    }
    free(values);
    return status;
}

// Like the library's, it defines a variable of strings or of the program's own type, and then refuses its values.
INTERPOSE int nc_copy_var(int ncid_in, int varid, int ncid_out) {
    struct original original = {.file = ncid_in, .id = varid};
    int id = 0;
    int status = nc_inq_var(ncid_in, varid, original.name, &original.type, &original.rank, original.dimensions,
                            &original.attributes);
    status = status != NC_NOERR ? status : define_copy(&original, ncid_out, &id);
    if (status == NC_NOERR) {
        status = original.type >= NC_STRING ? NC_EBADTYPE : copy_values(&original, ncid_out, id);
    }
    call_site.status = status;
    return status;
}
