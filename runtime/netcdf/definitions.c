#include "netcdf/definitions.h"

#include "base/settings.h"
#include "netcdf/fills.h"
#include "netcdf/hdf5.h"
#include "netcdf/sharing.h"
#include "netcdf/storage.h"
#include "netcdf/survey.h"

// Returns the size of the largest record, or else of the largest variable that has none.
static size_t largest_new(const struct file *file, bool even_unlimited) {
    size_t largest = 0;
    BUFFER_FOR_EACH(struct new_variable, added, &file->new_variables) {
        struct variable variable;
        if (variable_describe(file, added->ncid, added->id, &variable) &&
            (even_unlimited || !variable_is_unlimited(&variable))) {
            size_t bytes = variable_record_bytes(&variable);
            largest = bytes > largest ? bytes : largest;
        }
    }
    return largest;
}

static bool has_shared_datasets(const struct file *file) {
    for (size_t i = 0; i < BUFFER_COUNT(&file->datasets, struct dataset); i++) {
        if (BUFFER_ITEMS(&file->datasets, struct dataset)[i].is_for_sharing) {
            return true;
        }
    }
    return false;
}

static int end_define_mode(const struct file *file, const struct call *call) {
    size_t alignment = file->hdf5 ? 0 : storage_alignment();
    if (call != NULL) {
        return call_original(call);
    }
    return alignment > 0 ? nc__enddef(file->id, 0, alignment, 0, alignment) : nc_enddef(file->id);
}

// Writes together from here on if there are debts, and else pays them at once.
static int carry_debts(struct file *file) {
    bool any = false;
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable); i++) {
        any |= BUFFER_ITEMS(&file->variables, struct variable)[i].debts.size > 0;
    }
    return any && sharing_begin_writing(file) ? NC_NOERR : sharing_end(file);
}

static int end_classic(struct file *file, const struct call *call, bool will_write) {
    if (!will_write || largest_new(file, false) < settings.netcdf_small_bytes || !sharing_is_possible(file)) {
        return end_define_mode(file, call);
    }
    survey_list_variables(file);
    int fill_mode = NC_NOFILL;
    bool defers = !file->stays_serial && nc_set_fill(file->id, NC_NOFILL, &fill_mode) == NC_NOERR;
    int status = end_define_mode(file, call);
    if (defers) {
        nc_set_fill(file->id, fill_mode, NULL);
    }
    // All variables are in the list, in the order of their ids.
    BUFFER_FOR_EACH(struct new_variable, added, &file->new_variables) {
        if (defers && status == NC_NOERR) {
            fills_owe_all(&BUFFER_ITEMS(&file->variables, struct variable)[added->id]);
        }
    }
    int carried = carry_debts(file);
    return status != NC_NOERR ? status : carried;
}

static int end_hdf5(struct file *file, const struct call *call, bool will_write) {
    bool shared = will_write && (has_shared_datasets(file) || largest_new(file, true) >= settings.netcdf_small_bytes) &&
                  sharing_is_possible(file) && survey_finds_room(file);
    BUFFER_FOR_EACH(struct new_variable, added, &file->new_variables) {
        if (!storage_choose(file, added, shared)) {
            call_abort_afterwards();
            return NC_EFILTER;
        }
    }
    hdf5_watch(file, shared);
    int status = end_define_mode(file, call);
    hdf5_watch(NULL, false);
    BUFFER_FOR_EACH(struct new_variable, added, &file->new_variables) {
        if (!storage_confirm(file, added, status)) {
            call_abort_afterwards();
            return NC_EFILTER;
        }
    }
    if (!shared || status != NC_NOERR) {
        return status;
    }
    survey_list_variables(file);
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable); i++) {
        struct variable *variable = &BUFFER_ITEMS(&file->variables, struct variable)[i];
        if (hdf5_dataset(file, variable_path(file_library_id(file, variable->ncid), variable->id).text).lacks_fill) {
            variable->filled = true;
            fills_owe_all(variable);
        }
    }
    hdf5_note_filled(file);
    return carry_debts(file);
}

static int end(struct file *file, const struct call *call, bool will_write) {
    int status = (file->hdf5 ? end_hdf5 : end_classic)(file, call, will_write);
    file->new_variables.size = 0;
    return status;
}

int definitions_end(struct file *file, const struct call *call) {
    int status = file->writable ? sharing_end(file) : NC_NOERR;
    return status != NC_NOERR ? status : end(file, call, true);
}

int definitions_end_implicitly(struct file *file) {
    int format = 0;
    if ((file->new_variables.size == 0 && !file->is_defining) || nc_inq_format(file->id, &format) != NC_NOERR ||
        format != NC_FORMAT_NETCDF4) {
        return NC_NOERR;
    }
    file->is_defining = false;
    return file->new_variables.size > 0 ? end(file, NULL, true) : NC_NOERR;
}

int definitions_close(struct file *file) {
    file->is_closing = true;
    int status = sharing_end(file);
    if (status == NC_NOERR && file->hdf5 && file->new_variables.size > 0) {
        status = end(file, NULL, false);
    }
    int closed = file->is_lost ? file->failure : nc_close(file->id);
    if (closed != NC_NOERR || status != NC_NOERR) {
        hdf5_note_failure();
    }
    file_free(file);
    return status != NC_NOERR ? status : closed;
}
