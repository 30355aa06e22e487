// The calls that open and close files, and that define variables.
#include "io/checks.h"
#include "netcdf/classic.h"
#include "netcdf/definitions.h"
#include "netcdf/hdf5.h"
#include "netcdf/results.h"
#include "netcdf/sharing.h"
#include "netcdf/storage.h"

#include <errno.h>
#include <netcdf_mem.h>

enum { FORMAT_MODES = NC_NETCDF4 | NC_64BIT_OFFSET | NC_64BIT_DATA };

// Another handle must find the file complete.
static void end_sharing_of(const char *path) {
    for (struct file *file = file_next(NULL); file != NULL; file = file_next(file)) {
        if (file->sharing != SERIAL && file_is_at(file, path)) {
            sharing_end(file);
        }
    }
}

// The detail is the index of the argument that takes the id, plus a mode that the function implies.
enum { INDEX_BITS = 7 };

static int open_file(struct call *call, bool creating) {
    if (call->words[0] == 0) {
        return call_original(call);
    }
    int mode = (int)call->words[1] | (call->replacement->detail & ~INDEX_BITS);
    struct file *file = file_new((const char *)call->words[0], mode, creating || (mode & NC_WRITE) != 0);
    end_sharing_of(file->given_path);
    hdf5_watch(file, false);
    int status = call_original(call);
    hdf5_watch(NULL, false);
    const int *id = (const int *)call->words[call->replacement->detail & INDEX_BITS];
    if (status == NC_NOERR && id != NULL) {
        file_note_opened(file, *id);
        file->is_defining = file->was_created = creating;
        if (!creating) {
            classic_examine(file);
        }
        return status;
    }
    if (status == ENOENT && !creating &&
        check_fails(CHECK_MISSING, call_site.place,
                    "the input file %s does not exist. Check its name and the working directory.", file->given_path)) {
        call_abort_afterwards();
    }
    file_free(file);
    return status;
}

static int on_open(struct call *call) { return open_file(call, false); }

// CDF5 has types that the classic model lacks.
static int upgraded(int mode) {
    int usual = library_default_format();
    bool has_format = (mode & FORMAT_MODES) != 0;
    if (has_format ? (mode & NC_NETCDF4) != 0 : usual == NC_FORMAT_NETCDF4 || usual == NC_FORMAT_NETCDF4_CLASSIC) {
        return mode;
    }
    bool has_wide_types = has_format ? (mode & NC_64BIT_DATA) != 0 : usual == NC_FORMAT_CDF5;
    return (mode & ~(FORMAT_MODES | NC_SHARE | NC_MMAP)) | NC_NETCDF4 | (has_wide_types ? 0 : NC_CLASSIC_MODEL);
}

static int on_create(struct call *call) {
    int alignment = (int)storage_alignment();
    if (alignment > 0) {
        nc_set_alignment(alignment, alignment);
    }
    if (settings.upgrade_netcdf) {
        call->words[1] = upgraded((int)call->words[1]);
    }
    return open_file(call, true);
}

REPLACE(nc_open, on_open, 2)
REPLACE(nc__open, on_open, 3)
REPLACE(nc__open_mp, on_open, 4)
REPLACE(nc_open_mem, on_open, 4 | NC_INMEMORY)
REPLACE(nc_open_memio, on_open, 3 | NC_INMEMORY)
REPLACE(nc_create_mem, on_create, 3 | NC_INMEMORY)
REPLACE(nc_create, on_create, 2)
REPLACE(nc__create, on_create, 4)
REPLACE(nc__create_mp, on_create, 5)

static int on_close(struct call *call) {
    struct file *file = file_find((int)call->words[0]);
    return file == NULL || file->id != (int)call->words[0] ? call_serially(call) : definitions_close(file);
}

// For the calls that close a file in another way.
static int on_discard(struct call *call) {
    struct file *file = file_find((int)call->words[0]);
    int failure = file == NULL ? NC_NOERR : sharing_end(file);
    if (file != NULL && file->is_lost) {
        return definitions_close(file);
    }
    int status = call_original(call);
    if (file != NULL && nc_inq_format(file->id, NULL) == NC_EBADID) {
        file_free(file);
    }
    return failure != NC_NOERR ? failure : status;
}

// The memory of a file that was not created is the program's already.
static int on_close_memory(struct call *call) {
    const struct file *file = file_find((int)call->words[0]);
    bool is_librarys = file != NULL && file->was_created;
    NC_memio *contents = (NC_memio *)call->words[1];
    int status = on_discard(call);
    if (status == NC_NOERR && is_librarys && contents != NULL) {
        contents->memory = results_move(contents->memory, contents->size);
    }
    return status;
}

REPLACE(nc_close, on_close, 0)
REPLACE(nc_abort, on_discard, 0)
REPLACE(nc_close_memio, on_close_memory, 0)

static int on_enddef(struct call *call) {
    struct file *file = file_find((int)call->words[0]);
    int status = file == NULL || file->new_variables.size == 0
                     ? call_serially(call)
                     : definitions_end(file, call->replacement->detail ? call : NULL);
    if (file != NULL && status == NC_NOERR) {
        file->is_defining = false;
    }
    return status;
}

REPLACE(nc_enddef, on_enddef, false)
REPLACE(nc__enddef, on_enddef, true)

// A serial classic file would fill its next record on rank 0, so one that is being written together stays so.
static int on_sync(struct call *call) {
    struct file *file = file_find((int)call->words[0]);
    if (file == NULL) {
        return call_original(call);
    }
    int status = definitions_end_implicitly(file);
    bool goes_on = file->sharing == WRITTEN_TOGETHER && !file->hdf5;
    status = status != NC_NOERR ? status : sharing_end(file);
    status = status != NC_NOERR ? status : call_serially(call);
    if (status == NC_NOERR && goes_on && !sharing_begin_writing(file)) {
        status = sharing_end(file);
    }
    return status;
}

REPLACE(nc_sync, on_sync, 0)

static int on_def_var(struct call *call) {
    int id = 0;
    int *result = (int *)call->words[5];
    call->words[5] = (intptr_t)&id;
    int status = call_serially(call);
    struct file *file = file_find((int)call->words[0]);
    if (status == NC_NOERR && result != NULL) {
        *result = id;
    }
    if (status == NC_NOERR && file != NULL) {
        struct new_variable variable = {file_library_id(file, (int)call->words[0]), id, call_site.place, false};
        buffer_append(&file->new_variables, &variable, sizeof variable);
        if (!storage_allows(file, &variable)) {
            call_abort_afterwards();
        }
    }
    return status;
}

REPLACE(nc_def_var, on_def_var, 0)

// Null unless the call is about a variable that is not stored yet.
static struct new_variable *new_variable_of(const struct call *call) {
    const struct file *file = file_find((int)call->words[0]);
    for (size_t i = 0; file != NULL && i < BUFFER_COUNT(&file->new_variables, struct new_variable); i++) {
        struct new_variable *variable = &BUFFER_ITEMS(&file->new_variables, struct new_variable)[i];
        if (variable->ncid == file_library_id(file, (int)call->words[0]) && variable->id == (int)call->words[1]) {
            return variable;
        }
    }
    return NULL;
}

static int on_chunking(struct call *call) {
    int status = call_serially(call);
    struct new_variable *variable = new_variable_of(call);
    if (status == NC_NOERR && variable != NULL) {
        variable->has_own_layout = true;
    }
    return status;
}

static int on_filter(struct call *call) {
    const struct new_variable *variable = new_variable_of(call);
    return variable != NULL && storage_overrides_filters(variable->ncid, variable->id) ? NC_NOERR : call_serially(call);
}

// netCDF would put this filter first. The error-bounded codec needs that place, and has a checksum of its own.
static int on_checksum(struct call *call) {
    const struct new_variable *variable = new_variable_of(call);
    return variable != NULL && storage_is_bounded(variable->ncid, variable->id) ? NC_NOERR : call_serially(call);
}

static int on_quantize(struct call *call) {
    const struct new_variable *variable = new_variable_of(call);
    return variable != NULL && storage_overrides_quantiser(variable->ncid, variable->id) ? NC_NOERR
                                                                                         : call_serially(call);
}

// A library that was built without zstd accepts this call and does nothing.
static int on_zstandard(struct call *call) {
    const struct new_variable *variable = new_variable_of(call);
    if (variable == NULL || !file_find((int)call->words[0])->hdf5 || !hdf5_has_filter(FILTER_ZSTD)) {
        return call_serially(call);
    }
    return storage_overrides_filters(variable->ncid, variable->id)
               ? NC_NOERR
               : nc_def_var_filter(variable->ncid, variable->id, FILTER_ZSTD, 1, &(unsigned){(unsigned)call->words[2]});
}

REPLACE(nc_def_var_chunking, on_chunking, 0)
REPLACE(nc_def_var_chunking_ints, on_chunking, 0)
REPLACE(nc_def_var_deflate, on_filter, 0)
REPLACE(nc_def_var_szip, on_filter, 0)
REPLACE(nc_def_var_fletcher32, on_checksum, 0)
REPLACE(nc_def_var_bzip2, on_filter, 0)
REPLACE(nc_def_var_blosc, on_filter, 0)
REPLACE(nc_def_var_filter, on_filter, 0)
REPLACE(nc_def_var_zstandard, on_zstandard, 0)
REPLACE(nc_def_var_quantize, on_quantize, 0)
