// Open files across a checkpoint. Those that are being written are closed while it is taken, so that they are whole.
#include "netcdf/call.h"
#include "netcdf/classic.h"
#include "netcdf/hdf5.h"
#include "netcdf/service.h"
#include "netcdf/sharing.h"
#include "netcdf/storage.h"
#include "netcdf/survey.h"

// Followed by its path, its groups and its datasets.
struct saved_file {
    int32_t id, mode, fill_mode, writable;
    uint64_t digest;
    const char *place;
};

static const char *trouble_finishing(struct file *file) {
    if (file->is_defining || file->new_variables.size > 0) {
        return "is in define mode";
    }
    return sharing_end(file) == NC_NOERR ? NULL : "could not be written";
}

static struct path_text describe(const struct file *file, const char *trouble) {
    return path_of("the netCDF file %s, opened at %s, %s", file->given_path,
                   file->place != NULL ? file->place : "an unknown place", trouble);
}

static const char *trouble_with(struct file *file) {
    if (file->path == NULL) {
        return "is not a plain file";
    }
    if (!file->writable) {
        return file_is_at(file, file->path) ? NULL : "has been moved while open";
    }
    const char *trouble = trouble_finishing(file);
    if (trouble != NULL) {
        return trouble;
    }
    return sharing_survives_reopening(file)
               ? NULL
               : "would not be the same if it were opened again: it is open twice, or has types of its own, renamed "
                 "parts or a mix of fill modes";
}

struct path_text netcdf_obstacle(void) {
    struct path_text obstacle = {""};
    if (file_next(NULL) != NULL) {
        call_enter_library();
        for (struct file *file = file_next(NULL); file != NULL; file = file_next(file)) {
            const char *trouble = trouble_with(file);
            if (trouble != NULL) {
                obstacle = describe(file, trouble);
            }
        }
        call_leave_library();
    }
    return obstacle;
}

bool netcdf_set_aside(struct buffer *state) {
    bool whole = true;
    call_enter_library();
    BUFFER_PUSH(state, int64_t, library_default_format());
    for (struct file *file = file_next(NULL); file != NULL; file = file_next(file)) {
        if (file->writable) {
            sharing_close_serial(file);
        }
        whole &= file->failure == NC_NOERR;
        BUFFER_PUSH(state, struct saved_file, file->id, file->mode, file->fill_mode, file->writable, file->digest,
                    file->place);
        buffer_append_text(state, file->writable ? path_of_descriptor(file->tracker).text : file->path);
        buffer_append_part(state, file->groups.bytes, file->groups.size);
        buffer_append_part(state, file->datasets.bytes, file->datasets.size);
    }
    call_leave_library();
    return whole;
}

void netcdf_take_up(void) {
    call_enter_library();
    for (struct file *file = file_next(NULL); file != NULL; file = file_next(file)) {
        if (file->writable) {
            sharing_reopen_serial(file);
        }
    }
    call_leave_library();
}

static void take_part(struct buffer *into, struct reader *state) {
    struct reader part = reader_take_part(state);
    buffer_append(into, part.next, part.left);
}

static void restore_file(struct reader *state) {
    struct saved_file saved = READ(state, struct saved_file);
    struct file *file = file_new(reader_take_text(state), saved.mode, saved.writable);
    file->place = saved.place;
    take_part(&file->groups, state);
    take_part(&file->datasets, state);
    hdf5_watch(file, false);
    int status =
        sharing_open_as(saved.id, file->given_path, (saved.writable ? NC_WRITE : NC_NOWRITE) | (saved.mode & NC_SHARE));
    hdf5_watch(NULL, false);
    if (status != NC_NOERR || (saved.writable && survey_digest(saved.id) != saved.digest)) {
        fail("cannot resume: the program had %s open: %s. Put the file back, or remove the checkpoint to start afresh.",
             file->given_path, status != NC_NOERR ? nc_strerror(status) : "it has other variables now");
    }
    file_note_opened(file, saved.id);
    if (saved.writable) {
        nc_set_fill(saved.id, saved.fill_mode, NULL);
    } else {
        classic_examine(file);
    }
}

void netcdf_restore(struct reader state) {
    call_enter_library();
    storage_note_resumed();
    nc_set_default_format((int)READ(&state, int64_t), NULL);
    while (state.left > 0) {
        restore_file(&state);
    }
    call_leave_library();
}

struct path_text netcdf_sync_all(void) {
    struct path_text failure = {""};
    call_enter_library();
    for (struct file *file = file_next(NULL); file != NULL; file = file_next(file)) {
        const char *trouble = file->writable ? trouble_finishing(file) : NULL;
        if (file->writable && trouble == NULL && nc_sync(file->id) != NC_NOERR) {
            trouble = "could not be written";
        }
        if (trouble != NULL && file->path != NULL) {
            failure = describe(file, trouble);
        }
    }
    call_leave_library();
    return failure;
}
