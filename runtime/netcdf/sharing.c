#include "netcdf/sharing.h"

#include "netcdf/fills.h"
#include "netcdf/handles.h"
#include "netcdf/hdf5.h"
#include "netcdf/survey.h"

#include <fcntl.h>
#include <unistd.h>

// Reopening would lose these modes.
enum { SPECIAL_MODES = NC_NOATTCREORD | NC_NODIMSCALE_ATTACH };

void sharing_note_write_error(struct file *file, int outcome) {
    if (outcome > 0 && file->failure == NC_NOERR) {
        file->failure = file->hdf5 ? NC_EHDFERR : outcome;
        report_line("outgrow: warning: writing %s failed: %s", file->given_path, strerror(outcome));
    }
}

// The library gives each file the lowest free id, so those below have to be taken meanwhile.
int sharing_open_as(int id, const char *path, int mode) {
    struct buffer others = {0};
    int found = 0;
    int status = NC_NOERR;
    while (status == NC_NOERR && found != id) {
        status = nc_create("outgrow-placeholder", NC_DISKLESS | NC_64BIT_OFFSET, &found);
        REQUIRE(status != NC_NOERR || found <= id);
        if (status == NC_NOERR && found != id) {
            BUFFER_PUSH(&others, int, found);
        }
    }
    if (status == NC_NOERR && path != NULL) {
        nc_abort(id);
        status = nc_open(path, mode, &found);
        REQUIRE(status != NC_NOERR || found == id);
    }
    for (size_t i = 0; i < BUFFER_COUNT(&others, int); i++) {
        nc_abort(BUFFER_ITEMS(&others, int)[i]);
    }
    buffer_free(&others);
    return status;
}

void sharing_close_serial(struct file *file) {
    struct buffer groups = {0};
    groups_list(file->id, &groups);
    file->digest = survey_digest(file->id);
    file->tracker = open(file->path, O_PATH | O_CLOEXEC);
    nc_set_fill(file->id, NC_NOFILL, &file->fill_mode);
    file->failure = nc_close(file->id);
    file->is_lost = file->failure != NC_NOERR;
    if (!file->is_lost) {
        sharing_open_as(file->id, NULL, 0);
    }
    file_renumber_groups(file, &groups);
    buffer_free(&groups);
}

// Returns where the file is by now: the program may have renamed it.
static struct path_text release_path(const struct file *file) {
    struct path_text path = path_of_descriptor(file->tracker);
    close(file->tracker);
    return path.text[0] != '\0' ? path : path_of("%s", file->path);
}

// A file that has failed or is being closed keeps its placeholder.
void sharing_reopen_serial(struct file *file) {
    struct path_text renamed = release_path(file);
    if (file->failure != NC_NOERR || file->is_closing) {
        return;
    }
    nc_abort(file->id);
    hdf5_watch(file, false);
    const char *path = file_is_at(file, file->given_path) ? file->given_path : renamed.text;
    file->failure =
        file_is_at(file, path) ? sharing_open_as(file->id, path, NC_WRITE | (file->mode & NC_SHARE)) : NC_ECANTREAD;
    hdf5_watch(NULL, false);
    if (file->failure != NC_NOERR) {
        report_line("outgrow: warning: cannot open %s again: %s", file->given_path, nc_strerror(file->failure));
        sharing_open_as(file->id, NULL, 0);
        return;
    }
    if (survey_digest(file->id) != file->digest) {
        fail("netCDF numbered the variables of %s anew when it was reopened. Please report it; "
             "OUTGROW_NETCDF_SMALL=1T avoids it.",
             file->given_path);
    }
    nc_set_fill(file->id, file->fill_mode, NULL);
}

static bool is_open_twice(const struct file *file) {
    for (const struct file *other = file_next(NULL); other != NULL; other = file_next(other)) {
        if (other != file && other->path != NULL && other->inode == file->inode && other->device == file->device &&
            (other->writable || file->writable)) {
            return true;
        }
    }
    return false;
}

// A classic file does not store them, so reopening would lose the difference.
static bool has_mixed_fill_modes(const struct file *file) {
    int count = 0;
    int unfilled = 0;
    nc_inq_nvars(file->id, &count);
    for (int id = 0; id < count; id++) {
        int no_fill = 0;
        nc_inq_var_fill(file->id, id, &no_fill, NULL);
        unfilled += no_fill != 0;
    }
    return unfilled > 0 && unfilled < count;
}

bool sharing_survives_reopening(const struct file *file) {
    return (file->mode & SPECIAL_MODES) == 0 && !file->has_renamed && !is_open_twice(file) &&
           (file->hdf5 ? !survey_finds_own_types(file) : !has_mixed_fill_modes(file));
}

bool sharing_is_possible(const struct file *file) {
    static bool said;
    if (job.ranks == 1 || file->path == NULL || file->stays_serial || (file->mode & SPECIAL_MODES) != 0 ||
        (file->writable && !file->hdf5 && has_mixed_fill_modes(file))) {
        return false;
    }
    if (!library_is_parallel(file->hdf5) && !said) {
        said = true;
        report_line("outgrow: note: this netCDF library has no parallel I/O for %s files with this MPI, so their data "
                    "passes through rank 0. See `outgrow help netcdf`.",
                    file->hdf5 ? "netCDF-4" : "classic");
    }
    return library_is_parallel(file->hdf5) && !is_open_twice(file) && file_is_at(file, file->path) &&
           access(file->path, file->writable ? R_OK | W_OK : R_OK) == 0;
}

static bool begin(struct file *file, int mode) {
    if (file->writable) {
        sharing_close_serial(file);
    }
    int outcome = file->failure == NC_NOERR ? handles_open(file, mode) : 0;
    sharing_note_write_error(file, outcome);
    if (outcome == 0 && file->failure == NC_NOERR) {
        file->sharing = mode == NC_WRITE ? WRITTEN_TOGETHER : READ_TOGETHER;
        file->small_writes = 0;
        return true;
    }
    if (outcome < 0) {
        report_line("outgrow: note: %s %s, so its data passes through rank 0.", file->given_path,
                    outcome == NOT_SEEN ? "is not on a file system that all ranks share"
                                        : "cannot be opened in parallel");
    }
    file->stays_serial = true;
    if (file->writable) {
        sharing_reopen_serial(file);
    }
    return false;
}

bool sharing_begin_reading(struct file *file) {
    if (file->sharing == SERIAL && file->writable) {
        survey_list_variables(file); // which finds out whether it can be reopened
    }
    return file->sharing == READ_TOGETHER || (sharing_is_possible(file) && begin(file, NC_NOWRITE));
}

bool sharing_begin_writing(struct file *file) {
    survey_list_variables(file);
    return sharing_is_possible(file) && begin(file, NC_WRITE);
}

int sharing_end(struct file *file) {
    if (file->sharing != SERIAL) {
        if (file->failure == NC_NOERR) {
            fills_pay_all(file);
        }
        int outcome = handles_close(file);
        sharing_note_write_error(file, outcome);
        if (outcome < 0 && file->sharing == WRITTEN_TOGETHER && file->failure == NC_NOERR) {
            file->failure = file->hdf5 ? NC_EHDFERR : NC_ECANTWRITE;
        }
        file->sharing = SERIAL;
        if (file->writable) {
            sharing_reopen_serial(file);
        }
    }
    file->failure = file->failure != NC_NOERR ? file->failure : fills_pay_all(file);
    for (size_t i = 0; i < BUFFER_COUNT(&file->variables, struct variable); i++) {
        buffer_free(&BUFFER_ITEMS(&file->variables, struct variable)[i].debts);
    }
    file->variables.size = 0;
    return file->failure;
}

int sharing_end_for(int *ncid) {
    struct file *file = file_find(*ncid);
    if (file == NULL) {
        return NC_NOERR;
    }
    int status = file->writable ? sharing_end(file) : NC_NOERR;
    *ncid = file_library_id(file, *ncid);
    return status;
}
