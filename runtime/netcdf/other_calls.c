// The remaining calls that take a file's id. Most only need it to be serial.
#include "netcdf/call.h"
#include "netcdf/handles.h"
#include "netcdf/results.h"
#include "netcdf/sharing.h"

// Programs ask these between writes, and the parallel handle answers them without the other ranks. An error is left to
// the serial library.
static int on_inquiry(struct call *call) {
    const struct file *file = file_find((int)call->words[0]);
    if (file != NULL && file->sharing == WRITTEN_TOGETHER && file->failure == NC_NOERR) {
        struct call translated = *call;
        translated.words[0] = handles_id(file_library_id(file, (int)call->words[0]));
        if (call_original(&translated) == NC_NOERR) {
            return NC_NOERR;
        }
    }
    return call_serially(call);
}

REPLACE(nc_inq, on_inquiry, 0)
REPLACE(nc_inq_format, on_inquiry, 0)
REPLACE(nc_inq_ndims, on_inquiry, 0)
REPLACE(nc_inq_nvars, on_inquiry, 0)
REPLACE(nc_inq_natts, on_inquiry, 0)
REPLACE(nc_inq_unlimdim, on_inquiry, 0)
REPLACE(nc_inq_dimid, on_inquiry, 0)
REPLACE(nc_inq_dimname, on_inquiry, 0)
REPLACE(nc_inq_varid, on_inquiry, 0)
REPLACE(nc_inq_var, on_inquiry, 0)
REPLACE(nc_inq_varname, on_inquiry, 0)
REPLACE(nc_inq_vartype, on_inquiry, 0)
REPLACE(nc_inq_varndims, on_inquiry, 0)
REPLACE(nc_inq_vardimid, on_inquiry, 0)
REPLACE(nc_inq_varnatts, on_inquiry, 0)

// netCDF-4 asks all ranks for the length of an unlimited dimension.
static int on_length(struct call *call) {
    const struct file *file = file_find((int)call->words[0]);
    bool asks_all = file != NULL && file->sharing == WRITTEN_TOGETHER && file->hdf5 &&
                    dimension_is_unlimited(handles_id(file_library_id(file, (int)call->words[0])), (int)call->words[1]);
    return asks_all ? call_serially(call) : on_inquiry(call);
}

REPLACE(nc_inq_dim, on_length, 0)
REPLACE(nc_inq_dimlen, on_length, 0)

// The detail is the index of the argument that takes a group's id.
static int with_group_result(struct call *call, int status) {
    const struct file *file = file_find((int)call->words[0]);
    int *group = (int *)call->words[call->replacement->detail];
    if (status == NC_NOERR && file != NULL && group != NULL) {
        *group = file_program_id(file, *group);
    }
    return status;
}

static int on_def_grp(struct call *call) { return with_group_result(call, call_serially(call)); }
static int on_group_inquiry(struct call *call) { return with_group_result(call, on_inquiry(call)); }

static int on_inq_grps(struct call *call) {
    int count = 0;
    int *given_count = (int *)call->words[1];
    call->words[1] = (intptr_t)&count;
    int status = on_inquiry(call);
    const struct file *file = file_find((int)call->words[0]);
    int *groups = (int *)call->words[2];
    for (int i = 0; status == NC_NOERR && file != NULL && groups != NULL && i < count; i++) {
        groups[i] = file_program_id(file, groups[i]);
    }
    if (status == NC_NOERR && given_count != NULL) {
        *given_count = count;
    }
    return status;
}

REPLACE(nc_def_grp, on_def_grp, 2)
REPLACE(nc_inq_ncid, on_group_inquiry, 2)
REPLACE(nc_inq_grp_ncid, on_group_inquiry, 2)
REPLACE(nc_inq_grp_full_ncid, on_group_inquiry, 2)
REPLACE(nc_inq_grp_parent, on_group_inquiry, 1)
REPLACE(nc_inq_grps, on_inq_grps, 0)

// The detail is the index of the second id.
static int on_two_files(struct call *call) {
    int other = (int)call->words[call->replacement->detail];
    int status = sharing_end_for(&other);
    call->words[call->replacement->detail] = other;
    return status != NC_NOERR ? status : call_serially(call);
}

REPLACE(nc_copy_att, on_two_files, 3)
REPLACE(nc_inq_type_equal, on_two_files, 2)

// In netCDF-4, renaming changes the order in which the library finds things when it reopens the file.
static int on_rename(struct call *call) {
    int status = call_serially(call);
    struct file *file = file_find((int)call->words[0]);
    if (file != NULL && file->hdf5 && status == NC_NOERR) {
        file->stays_serial = file->has_renamed = true;
    }
    return status;
}

REPLACE(nc_rename_dim, on_rename, 0)
REPLACE(nc_rename_var, on_rename, 0)
REPLACE(nc_rename_grp, on_rename, 0)

static int on_get_att(struct call *call) {
    int status = call_serially(call);
    int ncid = (int)call->words[0];
    nc_type type = NC_NAT;
    size_t count = 0;
    if (status == NC_NOERR && call->words[3] != 0 && sharing_end_for(&ncid) == NC_NOERR &&
        nc_inq_att(ncid, (int)call->words[1], (const char *)call->words[2], &type, &count) == NC_NOERR) {
        results_share(ncid, type, (void *)call->words[3], count);
    }
    return status;
}

#define REPLACE_ATTRIBUTE_CALLS(suffix, type)                                                                          \
    REPLACE(nc_put_att##suffix, call_serially, type)                                                                   \
    REPLACE(nc_get_att##suffix, on_get_att, type)

FOR_EACH_TYPE(REPLACE_ATTRIBUTE_CALLS)

static int on_redef(struct call *call) {
    int status = call_serially(call);
    struct file *file = file_find((int)call->words[0]);
    if (file != NULL && status == NC_NOERR) {
        file->is_defining = true;
    }
    return status;
}

REPLACE(nc_redef, on_redef, 0)
REPLACE(nc_set_fill, call_serially, 0)
REPLACE(nc_def_dim, call_serially, 0)
REPLACE(nc_def_compound, call_serially, 0)
REPLACE(nc_def_enum, call_serially, 0)
REPLACE(nc_def_opaque, call_serially, 0)
REPLACE(nc_def_vlen, call_serially, 0)
REPLACE(nc_insert_array_compound, call_serially, 0)
REPLACE(nc_insert_compound, call_serially, 0)
REPLACE(nc_insert_enum, call_serially, 0)
REPLACE(nc_def_var_endian, call_serially, 0)
REPLACE(nc_def_var_fill, call_serially, 0)

REPLACE(nc_del_att, call_serially, 0)
REPLACE(nc_rename_att, call_serially, 0)
REPLACE(nc_get_var_chunk_cache, call_serially, 0)
REPLACE(nc_set_var_chunk_cache, call_serially, 0)
REPLACE(nc_get_var_chunk_cache_ints, call_serially, 0)
REPLACE(nc_set_var_chunk_cache_ints, call_serially, 0)
REPLACE(nc_get_vlen_element, call_serially, 0)
REPLACE(nc_put_vlen_element, call_serially, 0)
REPLACE(nc_copy_data, call_serially, 0)
REPLACE(nc_copy_data_all, call_serially, 0)
REPLACE(nc_dump_data, call_serially, 0)
REPLACE(nc_reclaim_data, call_serially, 0)
REPLACE(nc_reclaim_data_all, call_serially, 0)
REPLACE(nc_show_metadata, call_serially, 0)
REPLACE(nc_inq_base_pe, call_serially, 0)
REPLACE(nc_set_base_pe, call_serially, 0)
REPLACE(nc_inq_path, call_serially, 0)
REPLACE(nc_inq_format_extended, call_serially, 0)
REPLACE(nc_inq_filter_avail, call_serially, 0)
REPLACE(nc_inq_compound, call_serially, 0)
REPLACE(nc_inq_compound_field, call_serially, 0)
REPLACE(nc_inq_compound_fielddim_sizes, call_serially, 0)
REPLACE(nc_inq_compound_fieldindex, call_serially, 0)
REPLACE(nc_inq_compound_fieldname, call_serially, 0)
REPLACE(nc_inq_compound_fieldndims, call_serially, 0)
REPLACE(nc_inq_compound_fieldoffset, call_serially, 0)
REPLACE(nc_inq_compound_fieldtype, call_serially, 0)
REPLACE(nc_inq_compound_name, call_serially, 0)
REPLACE(nc_inq_compound_nfields, call_serially, 0)
REPLACE(nc_inq_compound_size, call_serially, 0)
REPLACE(nc_inq_enum, call_serially, 0)
REPLACE(nc_inq_enum_ident, call_serially, 0)
REPLACE(nc_inq_enum_member, call_serially, 0)
REPLACE(nc_inq_opaque, call_serially, 0)
REPLACE(nc_inq_vlen, call_serially, 0)
REPLACE(nc_inq_type, call_serially, 0)
REPLACE(nc_inq_typeid, call_serially, 0)
REPLACE(nc_inq_typeids, call_serially, 0)
REPLACE(nc_inq_user_type, call_serially, 0)
REPLACE(nc_inq_var_blosc, call_serially, 0)
REPLACE(nc_inq_var_bzip2, call_serially, 0)
REPLACE(nc_inq_var_chunking, call_serially, 0)
REPLACE(nc_inq_var_chunking_ints, call_serially, 0)
REPLACE(nc_inq_var_deflate, call_serially, 0)
REPLACE(nc_inq_var_endian, call_serially, 0)
REPLACE(nc_inq_var_fill, call_serially, 0)
REPLACE(nc_inq_var_filter, call_serially, 0)
REPLACE(nc_inq_var_filter_ids, call_serially, 0)
REPLACE(nc_inq_var_filter_info, call_serially, 0)
REPLACE(nc_inq_var_fletcher32, call_serially, 0)
REPLACE(nc_inq_var_quantize, call_serially, 0)
REPLACE(nc_inq_var_szip, call_serially, 0)
REPLACE(nc_inq_var_zstandard, call_serially, 0)
REPLACE(nc_inq_att, call_serially, 0)
REPLACE(nc_inq_attid, call_serially, 0)
REPLACE(nc_inq_attlen, call_serially, 0)
REPLACE(nc_inq_attname, call_serially, 0)
REPLACE(nc_inq_atttype, call_serially, 0)
REPLACE(nc_inq_dimids, call_serially, 0)
REPLACE(nc_inq_varids, call_serially, 0)
REPLACE(nc_inq_unlimdims, call_serially, 0)
REPLACE(nc_inq_grpname, call_serially, 0)
REPLACE(nc_inq_grpname_full, call_serially, 0)
REPLACE(nc_inq_grpname_len, call_serially, 0)
