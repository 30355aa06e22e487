#include "netcdf/variable.h"

#include "base/settings.h"
#include "base/units.h"
#include "netcdf/hdf5.h"

size_t type_bytes(nc_type type) {
    static const size_t sizes[NC_STRING] = {[NC_BYTE] = 1,   [NC_UBYTE] = 1,  [NC_CHAR] = 1,  [NC_SHORT] = 2,
                                            [NC_USHORT] = 2, [NC_INT] = 4,    [NC_UINT] = 4,  [NC_FLOAT] = 4,
                                            [NC_INT64] = 8,  [NC_UINT64] = 8, [NC_DOUBLE] = 8};
    return type > NC_NAT && type < NC_STRING ? sizes[type] : 0;
}

bool dimension_is_unlimited(int ncid, int id) {
    bool found = false;
    struct buffer ids = {0};
    do {
        int count = 0;
        nc_inq_unlimdims(ncid, &count, NULL);
        nc_inq_unlimdims(ncid, &count, buffer_reserve(&ids, ((size_t)count + 1) * sizeof(int)));
        for (int i = 0; i < count; i++) {
            found |= BUFFER_ITEMS(&ids, int)[i] == id;
        }
    } while (!found && nc_inq_grp_parent(ncid, &ncid) == NC_NOERR);
    buffer_free(&ids);
    return found;
}

void groups_list(int ncid, struct buffer *ncids) {
    BUFFER_PUSH(ncids, int, ncid);
    int count = 0;
    struct buffer children = {0};
    nc_inq_grps(ncid, &count, NULL);
    nc_inq_grps(ncid, &count, buffer_reserve(&children, ((size_t)count + 1) * sizeof(int)));
    for (int i = 0; i < count; i++) {
        groups_list(BUFFER_ITEMS(&children, int)[i], ncids);
    }
    buffer_free(&children);
}

struct path_text variable_path(int ncid, int id) {
    char name[NC_MAX_NAME + 1] = "";
    nc_inq_varname(ncid, id, name);
    struct path_text path = {""};
    size_t length = 0;
    if ((ncid & GROUP_BITS) != 0 && nc_inq_grpname_len(ncid, &length) == NC_NOERR && length < PATH_MAX / 2) {
        nc_inq_grpname_full(ncid, NULL, path.text);
    }
    length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "/%s", name);
    return path;
}

static bool describe_storage(int ncid, struct variable *variable) {
    int storage = NC_CONTIGUOUS;
    int quantiser = NC_NOQUANTIZE;
    if (nc_inq_var_filter_ids(ncid, variable->id, &variable->filter_count, NULL) != NC_NOERR ||
        variable->filter_count > COUNT_OF(variable->filters)) {
        return false;
    }
    nc_inq_var_filter_ids(ncid, variable->id, NULL, variable->filters);
    size_t chunk[MAX_DIMENSIONS] = {0};
    nc_inq_var_chunking(ncid, variable->id, &storage, chunk);
    variable->chunk_bytes = storage == NC_CHUNKED ? type_bytes(variable->type) : 0;
    for (int i = 0; storage == NC_CHUNKED && i < variable->rank; i++) {
        variable->chunk_bytes *= chunk[i];
        variable->chunk[i] = variable->filter_count > 0 ? chunk[i] : 1;
    }
    nc_inq_var_quantize(ncid, variable->id, &quantiser, NULL);
    variable->bit_groomed = quantiser == NC_QUANTIZE_BITGROOM;
    return true;
}

bool variable_describe(const struct file *file, int ncid, int id, struct variable *variable) {
    *variable = (struct variable){.ncid = file_program_id(file, ncid), .id = id};
    int dimensions[MAX_DIMENSIONS];
    int no_fill = 0;
    if (nc_inq_var(ncid, id, NULL, &variable->type, &variable->rank, NULL, NULL) != NC_NOERR ||
        variable->rank > MAX_DIMENSIONS || type_bytes(variable->type) == 0) {
        return false;
    }
    nc_inq_vardimid(ncid, id, dimensions);
    for (int i = 0; i < variable->rank; i++) {
        nc_inq_dimlen(ncid, dimensions[i], &variable->shape[i]);
        variable->unlimited[i] = dimension_is_unlimited(ncid, dimensions[i]);
        variable->chunk[i] = 1;
    }
    variable->filled = nc_inq_var_fill(ncid, id, &no_fill, variable->fill_value) == NC_NOERR && !no_fill;
    struct path_text path = variable_path(ncid, id);
    struct rule rule;
    rules_find(settings.compression_rules, path.text, &rule);
    variable->independent = rule.independent;
    variable->shareable = !file->hdf5 || hdf5_dataset(file, path.text).is_allocated;
    return !file->hdf5 || describe_storage(ncid, variable);
}

size_t variable_record_bytes(const struct variable *variable) {
    size_t bytes = type_bytes(variable->type);
    for (int i = 0; i < variable->rank; i++) {
        if (!variable->unlimited[i] && __builtin_mul_overflow(bytes, variable->shape[i], &bytes)) {
            return SIZE_MAX / 2;
        }
    }
    return bytes;
}

bool variable_is_unlimited(const struct variable *variable) {
    return memchr(variable->unlimited, true, sizeof variable->unlimited) != NULL;
}
